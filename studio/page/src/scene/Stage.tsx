import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import type { Matrix4, Vector3 } from "three";
import { stemOf } from "../document/file-paths";
import type { Frame } from "../server/protocol";
import { Select } from "../ui/controls";
import type { Drag } from "../ui/input";
import { rangeOf, type Colouring } from "../view/colours";
import type { Content } from "../view/drawing";
import { pointAt } from "../view/geometry";
import { Legend } from "../view/Legend";
import { evidenceSpot, TroubleMarker, troubleSpot } from "../view/Trouble";
import { Marker, View } from "../view/View";
import { ViewButtons } from "../view/ViewButtons";
import type { Hit, Viewport } from "../view/viewport";
import { useGizmo, type Handled } from "./gizmo";
import { Notices } from "./Notices";
import { addPin, Pins } from "./Pins";
import { placementOf, writePlacement } from "./placement";
import { useBench, type Workbench } from "./workbench";

function colouringOf({ field, fieldName }: Frame): Colouring | undefined {
  const [low, high] = rangeOf(field);
  if (!(low <= high)) return undefined;
  const steady = (value: number, least: number) =>
    least * 2 ** Math.ceil(Math.log2(Math.max(1, value / least)));
  if (fieldName === "stretch")
    return {
      label: "Strain",
      unit: "%",
      onCells: true,
      low: 1,
      high: 1 + steady(high - 1, 0.005),
      shown: (x) => 100 * (x - 1),
    };
  if (fieldName === "ease")
    return {
      label: "Ease",
      unit: "cm",
      onCells: false,
      low: 0,
      high: Math.min(steady(high, 0.01), 0.08),
      isCutOff: high > 0.08,
      shown: (x) => 100 * x,
    };
  return {
    label: "Speed",
    unit: "m/s",
    onCells: false,
    low: 0,
    high: steady(high, 0.5),
    shown: (x) => x,
  };
}

function objectHandles(bench: Workbench): Handled | undefined {
  const chosen = bench.chosen.value;
  if (!chosen || chosen.pin !== undefined) return undefined;
  const path = [chosen.kind, chosen.index];
  const onMoved = (motion: Matrix4) =>
    bench.edit(`Move the ${chosen.kind}`, (editor) => {
      const table = editor.tables([chosen.kind])[chosen.index];
      writePlacement(editor, path, table, motion.multiply(placementOf(table)));
    });
  return {
    has: (patch) => bench.isChosen(patch.object),
    turns: bench.tool.value === "turn",
    onMoved,
  };
}

/** What the garment editor adds to the view, in place of the handles of whole objects. */
export interface Overlay {
  handled?: Handled;
  lines?: Content["lines"];
  onClick: (hit?: Hit) => void;
}

/** The scene in 3D, with its handles. */
export function Stage({
  viewport,
  overlay,
  children,
}: {
  viewport: Viewport;
  overlay?: Overlay;
  children?: ComponentChildren;
}) {
  const bench = useBench();
  const { engine } = bench;
  const { shape, frame } = engine.shown.value ?? {};
  const status = engine.status.value;
  const tool = bench.tool.value;
  const pulled = useSignal<{ vertex: number; to: Vector3 } | undefined>(undefined);
  const isMoving = status.phase === "playing" || engine.isBusy.value;
  const handled = overlay ? overlay.handled : objectHandles(bench);
  const isOnHandle = useGizmo(
    viewport,
    !isMoving && (tool === "move" || tool === "turn") ? handled : undefined,
  );

  const pull = (press: PointerEvent): Drag | undefined => {
    const canPull =
      (tool === "pull" || (status.phase === "playing" && tool === "move")) &&
      status.takesForces &&
      status.phase !== "refused" &&
      !status.isOpen;
    const hit = canPull ? viewport.pick(press) : undefined;
    if (!hit?.patch.isCloth || !frame) return undefined;
    const [vertex, from] = [hit.vertex, pointAt(frame.points, hit.vertex)];
    const offset = from.clone().sub(hit.point);
    engine.send({ type: "grab", vertex });
    pulled.value = { vertex, to: from };
    return {
      move: (event) => {
        pulled.value = { vertex, to: viewport.pointerBeside(event, hit.point).add(offset) };
        engine.send({ type: "move", to: pulled.value.to.toArray() });
      },
      end: () => {
        pulled.value = undefined;
        engine.send({ type: "let-go" });
      },
    };
  };
  const click = (event: PointerEvent) => {
    if (isOnHandle()) return;
    const hit = viewport.pick(event);
    if (tool === "pin") return hit && addPin(bench, hit);
    if (overlay) return overlay.onClick(hit);
    bench.chosen.value = hit && bench.tableOf(hit.patch.object);
  };

  const colouring = frame && colouringOf(frame);
  const isStuck = status.phase === "failed" && shape && frame;
  const spot = isStuck
    ? troubleSpot(status.error ?? "", shape, frame)
    : evidenceSpot(status.evidence);
  const held = pulled.value;
  const thread =
    held && frame
      ? [{ ends: [pointAt(frame.points, held.vertex), held.to], colour: "#22262e", width: 1.5 }]
      : [];
  const content: Content = {
    shape,
    frame,
    colouring,
    isHidden: (object) => shape?.objects[object].name === "(none)",
    isChosen: (patch) => !isMoving && !colouring && (handled?.has(patch) ?? false),
    showsEdges: bench.showsEdges.value || tool === "triangles",
    evidence: status.evidence,
    lines: [...thread, ...(overlay?.lines ?? [])],
  };
  const bodies = bench.doc.scene.value
    .tables(["obstacle"])
    .map((table) => "rig" in table || "sequence" in table);
  const isFollowed = (object: number) => {
    const { kind, table = 0 } = shape?.objects[object] ?? {};
    return bodies.includes(true)
      ? kind === "obstacle" && bodies[table]
      : kind !== "obstacle" && !held;
  };
  const fitKey = engine.isBusy.value
    ? undefined
    : `${bench.mode.value} ${shape?.objects
        .filter(({ isPlane }) => !isPlane)
        .map(({ kind, table, name }) => (name === "(none)" ? "" : `${kind}${table}`))
        .join()}`;
  const fields = [
    ["", "Looks"],
    ["stretch", "Strain"],
    ["ease", "Ease"],
    ["velocity", "Speed"],
  ];
  return (
    <View
      viewport={viewport}
      content={content}
      label="The scene in 3D"
      follows={bench.follows.value ? isFollowed : undefined}
      isAtStart={status.isOpen || frame?.time === 0}
      fitKey={fitKey}
      onPress={pull}
      onClick={click}
      cursor={
        tool === "pull" ? "grab" : tool === "move" || tool === "turn" ? undefined : "crosshair"
      }
    >
      {shape && frame && <Pins viewport={viewport} shape={shape} frame={frame} />}
      {held && (
        <Marker viewport={viewport} at={held.to}>
          <span class="dot" />
        </Marker>
      )}
      <TroubleMarker viewport={viewport} at={spot} />
      <Legend colouring={colouring} />
      <ViewButtons
        viewports={[viewport]}
        name={stemOf(bench.doc.path.value)}
        showsEdges={bench.showsEdges}
        follows={bench.follows}
      />
      <div class="tools colour-by">
        <Select
          label="Colour by"
          value={bench.field.value}
          choices={fields}
          onChange={(field) => (bench.field.value = field)}
        />
      </div>
      {children}
      <div class="notices">
        <Notices viewport={viewport} spot={spot} />
      </div>
    </View>
  );
}
