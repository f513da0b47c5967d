import { useMemo } from "preact/hooks";
import { Triangle, Vector3 } from "three";
import { Stage, type Overlay } from "../scene/Stage";
import type { Frame, Point, Shape } from "../server/protocol";
import { say } from "../ui/notices";
import { pointAt } from "../view/geometry";
import type { Patch } from "../view/patch";
import { Marker } from "../view/View";
import type { Hit, Viewport } from "../view/viewport";
import { movePanel } from "./panel-edits";
import { along } from "./plane";
import { seamColour } from "./Seams";
import type { Tailor } from "./tailor";

/** Returns the corners of a triangle of cloth in its flat panel. */
function flatCorners({ flat = new Float32Array() }: Shape, t: number): Triangle {
  const [a, b, c] = [0, 2, 4].map((k) => new Vector3(flat[6 * t + k], flat[6 * t + k + 1], 0));
  return new Triangle(a, b, c);
}

/** A point of the cloth, as a blend of one triangle's corners. */
interface Spot {
  triangle: number;
  weights: Vector3;
}

/** Returns the place on a garment that is nearest to a point of one of its flat panels. */
function spotOf(
  shape: Shape,
  cloth: number | undefined,
  panel: number,
  [x, y]: Point,
): Spot | undefined {
  const [wanted, nearest] = [new Vector3(x, y, 0), new Vector3()];
  let best: (Spot & { away: number }) | undefined;
  shape.panel?.forEach((each, triangle) => {
    if (
      each !== panel ||
      shape.objects[shape.object[shape.triangles[3 * triangle]]].table !== cloth
    )
      return;
    const corners = flatCorners(shape, triangle);
    const away = corners.closestPointToPoint(wanted, nearest).distanceTo(wanted);
    if (away < (best?.away ?? Infinity))
      best = {
        triangle,
        away,
        weights: corners.getBarycoord(nearest, new Vector3()) ?? new Vector3(1, 0, 0),
      };
  });
  return best;
}

function positionOf(shape: Shape, frame: Frame, { triangle, weights }: Spot): Vector3 {
  return [0, 1, 2].reduce(
    (sum, k) =>
      sum.addScaledVector(
        pointAt(frame.points, shape.triangles[3 * triangle + k]),
        weights.getComponent(k),
      ),
    new Vector3(),
  );
}

/** The garment on the body, where its panels are placed and the worn cloth is cut. */
export function Fitting({ tailor, viewport }: { tailor: Tailor; viewport: Viewport }) {
  const { bench, panel } = tailor;
  const { shape, frame } = bench.engine.shown.value ?? {};
  const { isOpen, phase } = bench.engine.status.value;
  const [cloth, flat, sketch] = [tailor.cloth.value, tailor.flat.value, tailor.sketch.value];
  const panelOf = (patch: Patch) =>
    patch.isCloth && bench.tableOf(patch.object)?.index === cloth
      ? tailor.pattern.value?.panels[shape?.panel?.[patch.triangles[0]] ?? -1]
      : undefined;

  const showsThreads = isOpen && phase !== "fitting" && !bench.engine.isBehind.value;
  const threads = useMemo(
    () =>
      (shape && showsThreads ? (flat?.seams ?? []) : [])
        .filter((seam) => seam.table >= 0)
        .map((seam) => ({
          colour: seamColour(seam),
          spots: [0, 0.25, 0.5, 0.75, 1].flatMap((share) =>
            seam.sides.flatMap(
              (side) =>
                (shape && spotOf(shape, cloth, side.panel, along(side.pieces, share).point)) ?? [],
            ),
          ),
        })),
    [shape, flat, showsThreads],
  );
  const cutPanel =
    bench.tool.value === "cut"
      ? (sketch.map((point) => tailor.panelAt(point)).find(Boolean) ?? panel)
      : undefined;
  const cutSpots = useMemo(
    () =>
      shape && cutPanel
        ? sketch.flatMap(
            (point) => spotOf(shape, cloth, cutPanel.index, tailor.inPanel(cutPanel, point)) ?? [],
          )
        : [],
    [shape, sketch],
  );
  const inSpace = (spots: Spot[]) =>
    shape && frame ? spots.map((spot) => positionOf(shape, frame, spot)) : [];
  const cutPoints = inSpace(cutSpots);

  const onClick = (hit?: Hit) => {
    const tool = bench.tool.value;
    const touched = hit && panelOf(hit.patch);
    if (tool !== "cut" && tool !== "triangles")
      return void (tailor.part.value = touched && { kind: "panel", panel: touched.index });
    if (!hit || !touched || !shape) return;
    const { a, b, c } = flatCorners(shape, hit.triangle);
    const { x, y } = a
      .multiplyScalar(hit.weights.x)
      .addScaledVector(b, hit.weights.y)
      .addScaledVector(c, hit.weights.z);
    if (tool === "triangles") return tailor.editTriangles(touched, [x, y]);
    if (sketch.length > 0 && touched !== cutPanel) return say("A cut stays within one panel.");
    tailor.part.value = { kind: "panel", panel: touched.index };
    tailor.sketchOnGarment(touched, [x, y]);
  };
  const overlay: Overlay = {
    onClick,
    handled:
      panel && isOpen && tailor.part.value?.kind === "panel"
        ? {
            has: (patch) => panelOf(patch) === panel,
            turns: bench.tool.value === "turn",
            onMoved: (motion) =>
              bench.edit("Place the panel", (editor) => movePanel(editor, panel, motion)),
          }
        : undefined,
    lines: [
      ...threads
        .filter(({ spots }) => spots.length % 2 === 0)
        .map(({ colour, spots }) => ({ colour, width: 1.5, ends: inSpace(spots) })),
      {
        colour: "#22262e",
        width: 2,
        ends: cutPoints.slice(1).flatMap((point, k) => [cutPoints[k], point]),
      },
    ],
  };
  return (
    <Stage viewport={viewport} overlay={overlay}>
      {cutPoints.map((point, k) => (
        <Marker key={k} viewport={viewport} at={point}>
          {k === 0 ? (
            <span
              class="pin chosen"
              role="img"
              aria-label="First corner of the cut"
              onClick={() => tailor.finishSketch()}
            />
          ) : (
            <span class="dot" />
          )}
        </Marker>
      ))}
    </Stage>
  );
}
