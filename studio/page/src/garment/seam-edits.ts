import type { Editor } from "../document/editor";
import { listOf, textOf } from "../document/tree";
import type { Data } from "../server/protocol";
import type { Panel, Pattern } from "./pattern";

/** A panel's name, and that of one of its edges. */
export type EdgeName = [string, string];

function partsOf(text: string): EdgeName {
  const dot = text.lastIndexOf(".");
  return [text.slice(0, dot), text.slice(dot + 1).toLowerCase()];
}

/**
 * Replaces each edge that the seams name by what `change` returns for it, if anything. A seam goes
 * if fewer than two of its sides are left.
 */
export function rewriteSides(
  editor: Editor,
  pattern: Pattern,
  change: (panel: Panel | undefined, edge: string) => EdgeName[] | undefined,
): void {
  const seams = [...pattern.path, "seam"];
  const changed = (side: Data): Data[] => {
    const edges = listOf(side).flatMap((item) => {
      const [panel, edge] = partsOf(textOf(item));
      return change(pattern.panelNamed(panel), edge)?.map((parts) => parts.join(".")) ?? [item];
    });
    return edges.length > 1 || (Array.isArray(side) && edges.length > 0) ? [edges] : edges;
  };
  const joins = editor.tables(seams).map((seam) => listOf(seam.join).flatMap(changed));
  joins.forEach((join, k) => editor.set([...seams, k, "join"], join));
  editor.removeWhere(seams, (_, k) => joins[k].length < 2);
}

/** Returns the new seam's place among the tables. */
export function addSeam(editor: Editor, pattern: Pattern, sides: EdgeName[]): number {
  const seams = [...pattern.path, "seam"];
  const join = sides.map((parts) => parts.join("."));
  const sewn = editor
    .tables(seams)
    .flatMap((seam) => listOf(seam.join).flatMap(listOf))
    .map((item) => textOf(item).toLowerCase());
  if (join.every((edge) => sewn.includes(edge.toLowerCase())))
    throw new Error("Both of these edges are sewn already. Remove one of their seams first.");
  return editor.append(seams, { join });
}
