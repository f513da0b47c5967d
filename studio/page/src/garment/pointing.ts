/** What the pointer does on the drawing table, with each tool. */
import { Matrix4 } from "three";
import type { Point } from "../server/protocol";
import type { Drag } from "../ui/input";
import { addDart, splitEdge } from "./outline-edits";
import { movePanel } from "./panel-edits";
import type { Panel } from "./pattern";
import { distance, minus, nearestOn, plus } from "./plane";
import type { TableView } from "./table-view";
import type { Tailor } from "./tailor";

/** In pixels. */
const reach = 8;

export interface NearEdge {
  panel: Panel;
  name: string;
  points: Point[];
  /** Its place in the panel's loops. The lip of a cut and a line have none. */
  loop?: number;
  index?: number;
}

export function isSketching({ bench }: Tailor): boolean {
  return ["panel", "hole", "cut"].includes(bench.tool.value);
}

export function edgeNear(tailor: Tailor, view: TableView, point: Point): NearEdge | undefined {
  const edges = tailor.panels.value.flatMap((panel): NearEdge[] => {
    const written = panel.loops.flatMap((loop, k) =>
      loop.map(({ name, points }, index) => ({ panel, name, points, loop: k, index })),
    );
    const made =
      tailor.bench.tool.value === "seam"
        ? (tailor.flat.value?.panels[panel.index].rows.flatMap((row) => row.edges) ?? [])
        : [];
    return [
      ...written,
      ...made
        .filter(({ name }) => !written.some((edge) => edge.name === name))
        .map((edge) => ({ panel, ...edge })),
    ];
  });
  const aways = edges.map((edge) => nearestOn(edge.points, tailor.inPanel(edge.panel, point)).away);
  const least = aways.reduce((a, b) => Math.min(a, b), Infinity);
  return least < view.metres(reach) ? edges[aways.lastIndexOf(least)] : undefined;
}

/** Returns where a click would put the next corner of the sketch. */
export function nextCorner(tailor: Tailor, view: TableView, event: MouseEvent): Point {
  const point = view.pointer(event);
  if (!tailor.snaps.value || event.altKey) return point;
  const middle = tailor.layout.figureAt(point);
  const sketch = tailor.sketch.value;
  const corners = tailor.panels.value.flatMap((panel) =>
    panel.loops[0].map((edge) => plus(edge.from, tailor.offsets.value[panel.index])),
  );
  const images = [...sketch, ...corners].map(([x, y]): Point => [2 * middle - x, y]);
  return view.snap(point, [...sketch, ...corners, ...images, [middle, NaN]]);
}

function seamNear(tailor: Tailor, view: TableView, point: Point): number | undefined {
  return tailor.flat.value?.seams.find(
    ({ table, sides }) =>
      table >= 0 &&
      sides.some(({ panel, pieces }) =>
        pieces.some(
          (line) =>
            nearestOn(line, minus(point, tailor.offsets.value[panel])).away < view.metres(reach),
        ),
      ),
  )?.table;
}

/** A second click on a seam selects the edge under it. */
function select(tailor: Tailor, view: TableView, point: Point): void {
  const [table, edge, panel] = [
    seamNear(tailor, view, point),
    edgeNear(tailor, view, point),
    tailor.panelAt(point),
  ];
  const part = tailor.part.value;
  if (table !== undefined && !(part?.kind === "seam" && part.table === table))
    tailor.part.value = { kind: "seam", table };
  else if (edge)
    tailor.part.value = {
      kind: "edge",
      panel: edge.panel.index,
      loop: edge.loop ?? 0,
      index: edge.index ?? 0,
    };
  else tailor.part.value = panel && { kind: "panel", panel: panel.index };
}

export function click(tailor: Tailor, view: TableView, event: MouseEvent): void {
  const { bench, sketch } = tailor;
  const point = view.pointer(event);
  const [edge, panel] = [edgeNear(tailor, view, point), tailor.panelAt(point)];
  if (isSketching(tailor)) {
    const ends = [sketch.value[0], sketch.value.at(-1)];
    if (ends.some((end) => end && distance(end, point) < view.metres(reach))) tailor.finishSketch();
    else sketch.value = [...sketch.value, nextCorner(tailor, view, event)];
  } else if (bench.tool.value === "seam") {
    if (edge) tailor.sew([edge.panel.name, edge.name]);
  } else if (bench.tool.value === "dart") {
    if (edge?.loop !== 0) return;
    const index = bench.edit("Add a dart", (editor) =>
      addDart(
        editor,
        edge.panel,
        edge.panel.loops[0][edge.index ?? 0],
        tailor.inPanel(edge.panel, point),
      ),
    );
    if (index !== undefined) tailor.part.value = { kind: "dart", panel: edge.panel.index, index };
  } else if (bench.tool.value === "triangles") {
    if (panel) tailor.editTriangles(panel, tailor.inPanel(panel, point));
  } else {
    select(tailor, view, point);
  }
}

export function doubleClick(tailor: Tailor, view: TableView, event: MouseEvent): void {
  const point = view.pointer(event);
  const edge = tailor.bench.tool.value === "move" ? edgeNear(tailor, view, point) : undefined;
  if (!edge) return;
  tailor.bench.edit("Add a corner", (editor) =>
    splitEdge(
      editor,
      edge.panel,
      edge.loop ?? 0,
      edge.index ?? 0,
      tailor.inPanel(edge.panel, point),
    ),
  );
  tailor.part.value = { kind: "panel", panel: edge.panel.index };
}

/** Dragging the selected panel moves it over the body. Any other drag moves the table. */
export function dragFrom(tailor: Tailor, view: TableView, press: PointerEvent): Drag {
  const start = view.pointer(press);
  const panel = tailor.panelAt(start);
  const end = (hasMoved: boolean) =>
    void (hasMoved || press.button !== 0 || click(tailor, view, press));
  if (
    press.button !== 0 ||
    tailor.bench.tool.value !== "move" ||
    !panel ||
    panel !== tailor.panel ||
    !tailor.layout.isOnBody(panel)
  )
    return { move: (event) => view.hold(start, event), end };
  const gesture = tailor.bench.doc.begin("Move the panel", "quiet");
  return {
    move: (event) => {
      const way = minus(view.pointer(event), start);
      const [x, z] = tailor.snaps.value && !event.altKey ? view.snap(way, [[0, 0]]) : way;
      gesture.update((editor) => movePanel(editor, panel, new Matrix4().makeTranslation(x, 0, z)));
    },
    end: (hasMoved) => (gesture.end(), end(hasMoved)),
    cancel: () => gesture.cancel(),
  };
}
