import { useSignal } from "@preact/signals";
import { openScene, site } from "../app/place";
import type { SceneDocument } from "../document/document";
import { baseName, extensionOf, folderOf } from "../document/file-paths";
import { save } from "../document/saving";
import { forgetUnsaved } from "../document/unsaved";
import { Button, Select } from "../ui/controls";
import { confirm, showDialog } from "../ui/dialogs";
import { pickFile } from "../ui/FilePicker";
import { say } from "../ui/notices";

function shellWord(text: string): string {
  const path = text.startsWith("-") ? `./${text}` : text;
  return /^[\w./-]+$/.test(path) ? path : `'${path.replaceAll("'", `'\\''`)}'`;
}

/** Asks for a name if the scene has no file yet, or the user wants another. */
export async function saveScene(doc: SceneDocument, asksName = false): Promise<void> {
  let path = doc.path.value;
  if (asksName || doc.state.value.saved[path] === null) {
    const folder = /^(\/|\.\.)/.test(path) ? "." : folderOf(path);
    const name = await pickFile("Save the scene", {
      kinds: [".toml"],
      action: "Save",
      folder,
      name: baseName(path),
    });
    if (name === undefined) return;
    path = extensionOf(name) === ".toml" ? name : `${name}.toml`;
  }
  const inTheWay = await save(doc, path, site.root, false);
  if (inTheWay.length > 0) {
    const reason = doc.state.value.saved[inTheWay[0]]
      ? "has changed on the disk since you opened it"
      : "exists already";
    if (!(await confirm("Replace the file?", `${inTheWay.join(" and ")} ${reason}.`, "Replace")))
      return;
    await save(doc, path, site.root, true);
  }
  say(
    `Saved. To run it: weft run ${shellWord(path)} -o ${shellWord(`runs/${baseName(path).slice(0, -5)}`)}`,
  );
}

export async function revert(doc: SceneDocument): Promise<void> {
  if (
    !(await confirm(
      "Go back to the saved file?",
      "Your unsaved changes will be lost.",
      "Discard them",
    ))
  )
    return;
  await forgetUnsaved(site.root, doc.path.value);
  await openScene(doc.path.value);
}

function TextEditor({ doc, close }: { doc: SceneDocument; close: () => void }) {
  const file = useSignal(doc.path.value);
  const texts = useSignal(doc.files.value);
  const apply = () => {
    for (const [path, text] of Object.entries(texts.value)) doc.replaceText(path, text);
    close();
  };
  // A text area turns every line break into LF.
  const type = (text: string) =>
    (texts.value = {
      ...texts.value,
      [file.value]: doc.files.value[file.value].includes("\r\n")
        ? text.replaceAll("\n", "\r\n")
        : text,
    });
  return (
    <>
      <textarea
        aria-label="Text of the file"
        spellcheck={false}
        value={texts.value[file.value].replaceAll("\r\n", "\n")}
        onInput={(event) => type(event.currentTarget.value)}
      />
      <footer>
        <Select
          label="File"
          value={file.value}
          choices={Object.keys(texts.value).map((path) => [path])}
          onChange={(path) => (file.value = path)}
        />
        <Button label="Apply" isPrimary onClick={apply} />
      </footer>
    </>
  );
}

/** For the keys that have no form. */
export function editText(doc: SceneDocument): void {
  void showDialog("The scene as text", (close) => <TextEditor doc={doc} close={close} />);
}
