import { site } from "../app/place";
import { folderOf, relativeTo, stemOf } from "../document/file-paths";
import type { Editor } from "../document/editor";
import { freeName, rounded, textOf } from "../document/tree";
import type { Table } from "../server/protocol";
import { pickFile } from "../ui/FilePicker";
import { boxOf } from "../view/geometry";
import type { Addition } from "./additions";
import type { Workbench } from "./workbench";

export function objectKinds(): string[] {
  return [...new Set(["cloth", ...Object.keys(site.catalogue.plugins.object ?? {})])];
}

/** Adds a table under a name that no other object has, and returns its index. */
export function appendObject(editor: Editor, kind: string, table: Table): number {
  const taken = objectKinds().flatMap((each) =>
    editor.tables([each]).map(({ name }) => textOf(name)),
  );
  const { name, ...rest } = table;
  return editor.append([kind], { name: freeName(textOf(name, kind), taken), ...rest });
}

function heightOfScene(bench: Workbench): number {
  const shown = bench.engine.shown.value;
  const first = bench.engine.status.value.isEmpty ? 1 : 0;
  return shown
    ? rounded(Math.max(0, boxOf(shown.shape, shown.frame.points, (k) => k >= first).max.z), 2)
    : 0;
}

export async function add(
  bench: Workbench,
  { label, kind, files, table }: Addition,
): Promise<void> {
  const file = files ? await pickFile(label.replace("…", ""), { kinds: files, action: "Add" }) : "";
  if (file === undefined) return;
  const added = {
    name: stemOf(file),
    ...table(heightOfScene(bench), relativeTo(folderOf(bench.doc.path.value), file, site.root)),
  };
  const index = bench.edit(`Add ${textOf(added.name)}`, (editor) =>
    appendObject(editor, kind, added),
  );
  if (index !== undefined) bench.chosen.value = { kind, index };
}

export function removeChosen(bench: Workbench): void {
  const chosen = bench.chosen.value;
  if (!chosen) return;
  const { kind, index, pin } = chosen;
  bench.chosen.value = undefined;
  bench.edit(pin === undefined ? `Remove the ${kind}` : "Remove the pin", (editor) =>
    editor.removeWhere(
      pin === undefined ? [kind] : [kind, index, "pin"],
      (_, k) => k === (pin ?? index),
    ),
  );
}
