/** Changes to the borders of a panel. Points are in metres, in the panel as it is drawn. */
import type { Editor } from "../document/editor";
import { freeName, isTable, listOf, rounded, textOf } from "../document/tree";
import type { Point, Table } from "../server/protocol";
import type { Edge, Panel } from "./pattern";
import { between, cross, distance, minus, nearestOn, plus, scaled, splitBezier } from "./plane";
import { rewriteSides } from "./seam-edits";

/** Returns a to z, and then a2 to z2 and so on. */
export function edgeName(number: number): string {
  return String.fromCharCode(97 + (number % 26)) + (number < 26 ? "" : Math.floor(number / 26) + 1);
}

/** Gives an edge a name in writing, so that it can have more keys, and keeps it if others are added. */
function nameEdge(editor: Editor, edge: Edge): void {
  const written = editor.get(edge.path);
  if (!isTable(written)) editor.set(edge.path, { from: written, name: edge.name });
  else if (written.name === undefined) editor.set([...edge.path, "name"], edge.name);
}

export function moveCorner(editor: Editor, panel: Panel, edge: Edge, to: Point): void {
  editor.set(
    isTable(editor.get(edge.path)) ? [...edge.path, "from"] : edge.path,
    panel.written(to),
  );
}

/** Returns the edge that begins at the mirror image of a corner, about the middle of a symmetric outline. */
export function twinOf(loop: Edge[], corner: Point, middle: number): Edge | undefined {
  return loop.find(({ from }) => distance(from, [2 * middle - corner[0], corner[1]]) < 5e-4);
}

function curveKeys(panel: Panel, controls: Point[], degrees?: number): Table {
  return {
    controls: controls.length > 0 ? controls.map((point) => panel.written(point)) : undefined,
    degrees: degrees ? rounded(panel.isMirrored ? -degrees : degrees, 2) : undefined,
  };
}

export function shapeEdge(
  editor: Editor,
  panel: Panel,
  edge: Edge,
  controls: Point[],
  degrees?: number,
): void {
  nameEdge(editor, edge);
  for (const [key, value] of Object.entries(curveKeys(panel, controls, degrees)))
    editor.set([...edge.path, key], value);
}

/** Has the middle of an edge pass through a point. Within `slack` of its chord, it becomes straight. */
export function bendEdge(
  editor: Editor,
  panel: Panel,
  edge: Edge,
  through: Point,
  slack: number,
): void {
  const { from, to, controls } = edge;
  const rise = cross(minus(through, from), minus(to, from)) / distance(from, to);
  if (Math.abs(rise) < slack) return shapeEdge(editor, panel, edge, []);
  if (edge.degrees)
    return shapeEdge(
      editor,
      panel,
      edge,
      [],
      (720 / Math.PI) * Math.atan((2 * rise) / distance(from, to)),
    );
  if (controls.length < 2)
    return shapeEdge(editor, panel, edge, [minus(scaled(through, 2), between(from, to, 0.5))]);
  const way = scaled(minus(through, splitBezier([from, ...controls, to], 0.5)[1][0]), 4 / 3);
  shapeEdge(
    editor,
    panel,
    edge,
    controls.map((point) => plus(point, way)),
  );
}

/** Scales an edge about its start. */
export function setLength(
  editor: Editor,
  panel: Panel,
  edge: Edge,
  next: Edge,
  factor: number,
): void {
  const moved = (point: Point) => between(edge.from, point, factor);
  if (edge.controls.length > 0) shapeEdge(editor, panel, edge, edge.controls.map(moved));
  moveCorner(editor, panel, next, moved(edge.to));
}

function sharersOf(panel: Panel, key: string): Panel[] {
  return panel.pattern.panels.filter((other) => other.owners[key] === panel.owners[key]);
}

/** Puts a corner on an edge, without changing its course. Both parts stay in any seam that it was in. */
export function splitEdge(
  editor: Editor,
  panel: Panel,
  loop: number,
  index: number,
  near: Point,
): void {
  const edges = panel.loops[loop];
  const edge = edges[index];
  const { share, point } = nearestOn(edge.points, near);
  if (Math.min(distance(point, edge.from), distance(point, edge.to)) < 2e-3) return;
  const [first, second] = splitBezier([edge.from, ...edge.controls, edge.to], share);
  const name = freeName(
    edge.name,
    panel.loops.flat().map((each) => each.name),
  );
  edges.forEach((each) => nameEdge(editor, each));
  shapeEdge(editor, panel, edge, first.slice(1, -1), edge.degrees && edge.degrees * share);
  const isLastOfName = edges.findLast((each) => each.name === edge.name) === edge;
  editor.insert(edge.path.slice(0, -1), index + 1, {
    from: panel.written(edge.degrees ? point : second[0]),
    name: isLastOfName ? name : edge.name,
    ...curveKeys(panel, second.slice(1, -1), edge.degrees && edge.degrees * (1 - share)),
  });
  const sharers = sharersOf(panel, loop === 0 ? "outline" : "holes");
  if (isLastOfName)
    rewriteSides(editor, panel.pattern, (owner, each) =>
      owner && sharers.includes(owner) && each === edge.name
        ? [
            [owner.name, each],
            [owner.name, name],
          ]
        : undefined,
    );
}

/** Takes edges out of the seams and the darts that name them. */
function forget(editor: Editor, panel: Panel, key: string, names: string[]): void {
  const sharers = sharersOf(panel, key);
  rewriteSides(editor, panel.pattern, (owner, name) =>
    owner && sharers.includes(owner) && names.includes(name) ? [] : undefined,
  );
  for (const sharer of sharers)
    editor.removeWhere([...sharer.path, "dart"], (dart) =>
      names.includes(textOf(dart.edge).toLowerCase()),
    );
}

/** The edge that ends at the corner then goes on to the next. */
export function removeCorner(editor: Editor, panel: Panel, loop: number, index: number): void {
  const edges = panel.loops[loop];
  if (edges.length <= 3 && loop > 0) return removeHole(editor, panel, loop);
  if (edges.length <= 3)
    throw new Error("A panel needs three corners. To be rid of it, select the whole panel.");
  edges.forEach((each) => nameEdge(editor, each));
  editor.remove(edges[index].path);
  const { name } = edges[index];
  if (edges.filter((each) => each.name === name).length === 1)
    forget(editor, panel, loop === 0 ? "outline" : "holes", [name]);
}

export function addHole(editor: Editor, panel: Panel, corners: Point[]): void {
  editor.append(
    panel.pathOf("holes"),
    corners.map((point) => panel.written(point)),
  );
}

export function removeHole(editor: Editor, panel: Panel, loop: number): void {
  // The later holes' edges would otherwise get other names, which a seam may use.
  panel.loops
    .slice(loop + 1)
    .flat()
    .forEach((edge) => nameEdge(editor, edge));
  forget(
    editor,
    panel,
    "holes",
    panel.loops[loop].map((edge) => edge.name),
  );
  editor.removeWhere(panel.pathOf("holes"), (_, k) => k === loop - 1);
}

/** Returns the new dart's place among the panel's. */
export function addDart(editor: Editor, panel: Panel, edge: Edge, near: Point): number {
  if (panel.loops[0].find((each) => each.name === edge.name) !== edge)
    throw new Error("A dart can only go on the first of the edges that share a name.");
  const { pattern } = panel;
  editor.append(panel.pathOf("dart"), {
    edge: edge.name,
    at: rounded(nearestOn(edge.points, near).share, 3),
    width: pattern.length(0.025),
    length: pattern.length(0.1),
  });
  return listOf(panel.keys.dart).length;
}
