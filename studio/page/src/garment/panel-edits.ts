import { Matrix4 } from "three";
import type { Editor } from "../document/editor";
import { freeName, numbersOf, textOf } from "../document/tree";
import { placementOf, writePlacement } from "../scene/placement";
import type { Point, Table } from "../server/protocol";
import { edgeName } from "./outline-edits";
import type { Panel, Pattern } from "./pattern";
import { rewriteSides } from "./seam-edits";

function append(editor: Editor, pattern: Pattern, name: string, keys: Table): number {
  return editor.append([...pattern.path, "panel"], {
    name: freeName(
      name,
      pattern.panels.map((panel) => panel.name),
    ),
    ...keys,
  });
}

/** `depth` is its y, in metres. It returns the new panel's index, as `copyPanel` does. */
export function addPanel(
  editor: Editor,
  pattern: Pattern,
  corners: Point[],
  depth: number,
): number {
  return append(editor, pattern, depth > 0 ? "back" : "front", {
    outline: corners.map((point, k) => ({ from: pattern.written(point), name: edgeName(k) })),
    translate: [0, pattern.length(depth), 0],
  });
}

/** Adds a panel that follows this one's shape. Given a `depth` it stands there, and else it is its mirror image. */
export function copyPanel(editor: Editor, panel: Panel, depth?: number): number {
  const { pattern, name } = panel;
  if (depth === undefined) return append(editor, pattern, `${name}-mirror`, { mirror: name });
  const translate = numbersOf(panel.keys.translate, [0, 0, 0]).with(1, pattern.length(depth));
  return append(editor, pattern, depth > 0 ? "back" : "front", { like: name, translate });
}

/** Gives a panel its own copy of all that it inherits. */
export function detach(editor: Editor, panel: Panel): void {
  for (const [key, value] of Object.entries(panel.keys))
    if (panel.owners[key] !== panel.index && key !== "mirrored")
      editor.set([...panel.path, key], value);
  if (panel.isMirrored) editor.set([...panel.path, "mirrored"], true);
  for (const key of ["like", "mirror"]) editor.remove([...panel.path, key]);
}

function isOn(panel: Panel, table: Table): boolean {
  return panel.pattern.panelNamed(textOf(table.panel)) === panel;
}

export function removePanel(editor: Editor, panel: Panel): void {
  const { pattern } = panel;
  if (pattern.panels.length === 1)
    return editor.removeWhere(["cloth"], (_, k) => k === pattern.cloth);
  pattern.panels.forEach((other) => other.original === panel && detach(editor, other));
  rewriteSides(editor, pattern, (owner) => (owner === panel ? [] : undefined));
  for (const list of ["cut", "edit"])
    editor.removeWhere([...pattern.path, list], (table) => isOn(panel, table));
  editor.remove(panel.path);
}

export function renamePanel(editor: Editor, panel: Panel, name: string): void {
  const { pattern } = panel;
  if ((pattern.panelNamed(name) ?? panel) !== panel)
    throw new Error("Another panel has this name. Choose a new one.");
  editor.set([...panel.path, "name"], name);
  for (const other of pattern.panels.filter((each) => each.original === panel))
    editor.set(
      [...other.path, editor.get([...other.path, "like"]) === undefined ? "mirror" : "like"],
      name,
    );
  rewriteSides(editor, pattern, (owner, edge) => (owner === panel ? [[name, edge]] : undefined));
  for (const list of ["cut", "edit"])
    editor
      .tables([...pattern.path, list])
      .forEach(
        (table, k) => isOn(panel, table) && editor.set([...pattern.path, list, k, "panel"], name),
      );
  for (const list of ["pin", "load", "region"])
    editor.tables(["cloth", pattern.cloth, list]).forEach((table, k) => {
      const renamed = [table.group ?? []]
        .flat()
        .map((group) => (pattern.panelNamed(textOf(group)) === panel ? name : group));
      if (renamed.includes(name))
        editor.set(
          ["cloth", pattern.cloth, list, k, "group"],
          renamed.length === 1 ? name : renamed,
        );
    });
}

/** Moves a panel by a rigid motion in world space. */
export function movePanel(editor: Editor, panel: Panel, motion: Matrix4): void {
  const { pattern } = panel;
  const toWorld = placementOf(editor.tables(["cloth"])[pattern.cloth]).multiply(
    new Matrix4().makeScale(panel.isMirrored ? -1 : 1, 1, 1),
  );
  const placement = toWorld
    .clone()
    .invert()
    .multiply(motion)
    .multiply(toWorld)
    .multiply(placementOf(panel.keys, pattern.unit));
  writePlacement(editor, panel.path, panel.keys, placement, pattern.unit);
}
