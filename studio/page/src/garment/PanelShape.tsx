import { listOf, numberOf, tablesOf, textOf } from "../document/tree";
import type { FlatPattern, Point } from "../server/protocol";
import { centimetres } from "../ui/numbers";
import { colourOf } from "../view/patch";
import type { Edge, Panel } from "./pattern";
import { along, boundsOf, lengthOf, minus, plus, signedArea, turned } from "./plane";
import type { TableView } from "./table-view";
import type { Tailor } from "./tailor";

/** Returns where each dart of a panel begins and ends, and its edge. */
export function dartsOf(panel: Panel): { edge: Edge; foot: Point; tip: Point; index: number }[] {
  const inward = (Math.sign(signedArea(panel.outline)) * Math.PI) / 2;
  return tablesOf(panel.keys.dart).flatMap((dart, index) => {
    const edge = panel.loops[0].find((each) => each.name === textOf(dart.edge).toLowerCase());
    if (!edge) return [];
    const { point, angle } = along([edge.points], numberOf(dart.at, 0.5));
    return [
      {
        edge,
        index,
        foot: point,
        tip: plus(
          point,
          turned([numberOf(dart.length, 0) * panel.pattern.unit, 0], angle + inward),
        ),
      },
    ];
  });
}

function trianglesOf({ corners, panel }: FlatPattern, index: number): Point[][] {
  if (!corners || !panel) return [];
  return [...panel.keys()]
    .filter((t) => panel[t] === index)
    .map((t) => [0, 2, 4].map((k): Point => [corners[6 * t + k], corners[6 * t + k + 1]]));
}

/** The colour that the panel has in the 3D view. */
function fillOf({ bench }: Tailor, panel: Panel): string {
  const shape = bench.engine.shown.value?.shape;
  const isIts = (each: number, t: number) =>
    each === panel.index &&
    shape?.objects[shape.object[shape.triangles[3 * t]]].table === panel.pattern.cloth;
  const look = shape?.looks[shape.look[shape.panel?.findIndex(isIts) ?? -1]];
  return look && !look.texture ? colourOf(look).getStyle() : "#7f93b8";
}

/** A panel as it is cut, with its name, its grain and, once it is selected, the lengths of its edges. */
export function PanelShape({
  tailor,
  view,
  panel,
}: {
  tailor: Tailor;
  view: TableView;
  panel: Panel;
}) {
  const offset = tailor.offsets.value[panel.index];
  const flat = tailor.flat.value;
  const rows =
    flat?.panels[panel.index]?.rows ?? panel.loops.map((edges) => ({ isLine: false, edges }));
  const pointsOf = (areLines: boolean) =>
    rows
      .filter((row) => row.isLine === areLines)
      .map((row) => row.edges.flatMap((edge) => edge.points));
  const isChosen = tailor.part.value?.panel === panel.index;
  const showsMesh =
    flat && (tailor.bench.tool.value === "triangles" || tailor.bench.showsEdges.value);
  const { middle } = boundsOf(panel.outline);
  const [x, y] = view.toScreen(plus(middle, offset));
  const warp = turned(
    [view.metres(16), 0],
    ((panel.isMirrored ? -1 : 1) * numberOf(panel.keys.grain, 0) * Math.PI) / 180,
  );
  const below = minus(middle, [0, view.metres(20)]);
  const outward = (-Math.sign(signedArea(panel.outline)) * Math.PI) / 2;
  return (
    <g class={`panel ${isChosen ? "chosen" : ""}`} role="img" aria-label={`Panel ${panel.name}`}>
      <path
        class="fabric"
        d={view.path(pointsOf(false), offset, true)}
        fill={fillOf(tailor, panel)}
      />
      {showsMesh && (
        <path class="mesh" d={view.path(trianglesOf(flat, panel.index), offset, true)} />
      )}
      <path class="line" d={view.path(pointsOf(true), offset)} />
      {!flat && listOf(panel.keys.dart).length > 0 && (
        <path
          class="line"
          d={view.path(
            dartsOf(panel).map(({ foot, tip }) => [foot, tip]),
            offset,
          )}
        />
      )}
      <path class="grain" d={view.path([[minus(below, warp), plus(below, warp)]], offset)} />
      <text class="title" x={x} y={y}>
        {panel.name}
      </text>
      {isChosen &&
        panel.loops[0]
          .filter((edge) => lengthOf(edge.points) > view.metres(36))
          .map((edge, k) => {
            const { point, angle } = along([edge.points], 0.5);
            const [dx, dy] = turned([1, 0], angle + outward);
            const [left, top] = view.toScreen(plus(point, offset));
            return (
              <text key={k} x={left + 32 * dx} y={top - 16 * dy}>
                {centimetres(lengthOf(edge.points))}
              </text>
            );
          })}
    </g>
  );
}
