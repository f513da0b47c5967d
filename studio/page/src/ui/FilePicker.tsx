import { useSignal } from "@preact/signals";
import { CornerLeftUp, File, Film, Folder } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { extensionOf, folderOf, joined } from "../document/file-paths";
import { call, messageOf } from "../server/api";
import type { Entry } from "../server/protocol";
import { Button } from "./controls";
import { showDialog } from "./dialogs";

interface Wish {
  /** Extensions, and "run" for run directories. */
  kinds: string[];
  action: string;
  folder?: string;
  /** A name to propose, for saving. */
  name?: string;
}

const icons = { run: Film, folder: Folder, file: File };

function FilePicker({ wish, answer }: { wish: Wish; answer: (path?: string) => void }) {
  const folder = useSignal(wish.folder ?? ".");
  const name = useSignal(wish.name ?? "");
  const entries = useSignal<Entry[] | string | undefined>(undefined);
  useEffect(() => {
    const path = folder.value;
    void call<Entry[]>("folder", { path })
      .catch(messageOf)
      .then((found) => {
        if (folder.value === path) entries.value = found;
      });
  }, [folder.value]);

  const isWanted = (entry: Entry) =>
    wish.kinds.includes(entry.kind === "file" ? extensionOf(entry.name) : entry.kind);
  const shown = Array.isArray(entries.value)
    ? entries.value.filter((entry) => entry.kind !== "file" || isWanted(entry))
    : [];
  const choose = (entry: Entry) => {
    if (!isWanted(entry)) folder.value = joined(folder.value, entry.name);
    else if (wish.name === undefined) answer(joined(folder.value, entry.name));
    else name.value = entry.name;
  };
  const finish = () => name.value.trim() && answer(joined(folder.value, name.value.trim()));
  return (
    <>
      <p class="quiet">
        {folder.value === "." ? "The folder that the studio was started in" : folder.value}
      </p>
      <div class="files">
        {folder.value !== "." && (
          <Button
            icon={CornerLeftUp}
            label="Up"
            onClick={() => (folder.value = folderOf(folder.value))}
          />
        )}
        {shown.map((entry) => (
          <Button
            key={entry.name}
            icon={icons[entry.kind]}
            label={entry.name}
            onClick={() => choose(entry)}
          />
        ))}
        {typeof entries.value === "string" && <p class="wrong">{entries.value}</p>}
        {Array.isArray(entries.value) && shown.length === 0 && (
          <p class="quiet">Nothing of this kind is here ({wish.kinds.join(", ")}).</p>
        )}
      </div>
      <footer>
        <input
          type="text"
          aria-label="File name"
          placeholder="Or type a path"
          value={name.value}
          onInput={(event) => (name.value = event.currentTarget.value)}
          onKeyDown={(event) => event.key === "Enter" && finish()}
        />
        <Button label={wish.action} isPrimary disabled={!name.value.trim()} onClick={finish} />
      </footer>
    </>
  );
}

/** Lets the user choose among the server's files. */
export function pickFile(title: string, wish: Wish): Promise<string | undefined> {
  return showDialog<string>(title, (answer) => <FilePicker wish={wish} answer={answer} />);
}
