import type { Editor } from "../document/editor";
import { rounded } from "../document/tree";
import type { Point } from "../server/protocol";
import { followPointer } from "../ui/input";
import { bendEdge, moveCorner, shapeEdge, twinOf } from "./outline-edits";
import { dartsOf } from "./PanelShape";
import type { Edge, Panel } from "./pattern";
import { along, boundsOf, distance, nearestOn, plus } from "./plane";
import type { TableView } from "./table-view";
import type { Part, Tailor } from "./tailor";

interface Props {
  tailor: Tailor;
  view: TableView;
  panel: Panel;
}

/** The points of the selected panel that can be dragged: its corners, its curves and its darts. */
export function Handles({ tailor, view, panel }: Props) {
  const offset = tailor.offsets.value[panel.index];
  const chosen = JSON.stringify(tailor.part.value);
  const axis = boundsOf(panel.loops[0].map((edge) => edge.from)).middle[0];
  const mirrored = ([x, y]: Point): Point => [2 * axis - x, y];

  const handle = (
    kind: string,
    label: string,
    at: Point,
    part: Part,
    change: (editor: Editor, to: Point) => void,
    guides?: Point[],
  ) => {
    const press = (event: PointerEvent) => {
      if (event.button !== 0) return;
      event.stopPropagation();
      tailor.part.value = part;
      const gesture = tailor.bench.doc.begin(`Move a ${kind}`, "quiet");
      const move = (moved: PointerEvent) => {
        const point = tailor.inPanel(panel, view.pointer(moved));
        gesture.update((editor) =>
          change(
            editor,
            guides && tailor.snaps.value && !moved.altKey ? view.snap(point, guides) : point,
          ),
        );
      };
      followPointer(event, { ...gesture, move });
    };
    const [x, y] = view.toScreen(plus(at, offset));
    return (
      <circle
        key={label}
        class={`handle ${kind} ${chosen === JSON.stringify(part) ? "chosen" : ""}`}
        role="img"
        aria-label={label}
        cx={x}
        cy={y}
        r={kind === "corner" ? 5 : 4}
        onPointerDown={press}
      />
    );
  };

  const cornerHandle = (edge: Edge, loop: number, index: number) => {
    const twin = tailor.isSymmetric.value ? twinOf(panel.loops[loop], edge.from, axis) : undefined;
    const others = panel.loops
      .flat()
      .filter((each) => each !== edge && each !== twin)
      .map((each) => each.from);
    const change = (editor: Editor, to: Point) => {
      moveCorner(editor, panel, edge, twin === edge ? [axis, to[1]] : to);
      if (twin && twin !== edge) moveCorner(editor, panel, twin, mirrored(to));
    };
    return handle(
      "corner",
      `Corner ${edge.name}`,
      edge.from,
      { kind: "corner", panel: panel.index, loop, index },
      change,
      [...others, ...others.map(mirrored)],
    );
  };

  const curveHandles = (edge: Edge, loop: number, index: number) => {
    const part: Part = { kind: "edge", panel: panel.index, loop, index };
    const found = tailor.isSymmetric.value ? twinOf(panel.loops[loop], edge.to, axis) : undefined;
    const twin = found && distance(found.to, mirrored(edge.from)) < 5e-4 ? found : undefined;
    const bend = (editor: Editor, to: Point) => {
      bendEdge(editor, panel, edge, twin === edge ? [axis, to[1]] : to, view.metres(3));
      if (twin && twin !== edge) bendEdge(editor, panel, twin, mirrored(to), view.metres(3));
    };
    const controls = chosen === JSON.stringify(part) ? edge.controls : [];
    return [
      controls.length > 0 && (
        <path
          key="arms"
          class="line"
          d={view.path(
            [
              [edge.from, controls[0]],
              [controls[controls.length - 1], edge.to],
            ],
            offset,
          )}
        />
      ),
      distance(edge.from, edge.to) > view.metres(20) &&
        handle("curve", `Middle of edge ${edge.name}`, along([edge.points], 0.5).point, part, bend),
      ...controls.map((point, k) =>
        handle("control", `Control ${k + 1} of edge ${edge.name}`, point, part, (editor, to) => {
          shapeEdge(editor, panel, edge, edge.controls.with(k, to));
          if (twin && twin !== edge)
            shapeEdge(editor, panel, twin, edge.controls.with(k, to).map(mirrored).reverse());
        }),
      ),
    ];
  };

  return (
    <g>
      {panel.loops.map((edges, loop) =>
        edges.map((edge, index) => (
          <g key={`${loop} ${index}`}>
            {curveHandles(edge, loop, index)}
            {cornerHandle(edge, loop, index)}
          </g>
        )),
      )}
      {dartsOf(panel).map(({ edge, tip, index }) =>
        handle(
          "dart",
          `Tip of dart ${index + 1}`,
          tip,
          { kind: "dart", panel: panel.index, index },
          (editor, to) => {
            const { share, away } = nearestOn(edge.points, to);
            editor.set([...panel.pathOf("dart"), index, "at"], rounded(share, 3));
            editor.set(
              [...panel.pathOf("dart"), index, "length"],
              panel.pattern.length(Math.max(away, 0.005)),
            );
          },
        ),
      )}
    </g>
  );
}
