import { useSignalEffect } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import { MathUtils } from "three";
import { baseName } from "../document/file-paths";
import type { RunSummary } from "../server/protocol";
import { Notice } from "../ui/notices";
import { brief } from "../ui/numbers";
import { boxOf, pointAt, type Slice } from "../view/geometry";
import { Legend } from "../view/Legend";
import { evidenceSpot, ShowTrouble, TroubleMarker, troubleSpot } from "../view/Trouble";
import { Marker, NoWebGl, useViewport, View } from "../view/View";
import { ViewButtons } from "../view/ViewButtons";
import type { Viewport } from "../view/viewport";
import type { RunReader } from "./run-reader";
import type { RunViewer } from "./run-viewer";

/** Returns a title and a text, if a run has ended badly or is getting nowhere. */
function troubleOf(summary: RunSummary | undefined): [string, string] | undefined {
  if (summary?.status === "refused")
    return [
      "This run's start was refused",
      "The red triangles cross each other, or are too close. Move them apart in the scene, and run it again.",
    ];
  if (summary?.status === "failed") return ["This run failed", summary.message ?? ""];
  if (summary?.status === "done" || summary?.limit !== "retries") return undefined;
  return [
    `This run is stuck at ${brief(summary.time ?? 0)} s`,
    `${summary.explanation ?? ""}${summary.tightestContact ? ` The tightest contact is ${summary.tightestContact}.` : ""}`,
  ];
}

interface PaneProps {
  viewer: RunViewer;
  run: RunReader;
  viewport: Viewport;
  slice?: Slice;
  children?: ComponentChildren;
}

function Pane({ viewer, run, viewport, slice, children }: PaneProps) {
  const { shape, frame } = run.shown.value ?? {};
  const summary = run.summary.value;
  const [hidden, picked, trouble] = [viewer.hidden.value, viewer.picked.value, troubleOf(summary)];
  const spot =
    trouble &&
    (shape && frame ? troubleSpot(trouble[1], shape, frame) : evidenceSpot(summary?.evidence));
  const pick = (event: PointerEvent) => {
    const hit = viewport.pick(event);
    viewer.picked.value = hit && {
      run,
      vertex: hit.vertex,
      triangle: hit.patch.isCloth ? hit.triangle : -1,
    };
  };
  const content = {
    shape,
    frame,
    slice,
    colouring: viewer.hasField(run) ? viewer.colouring.value : undefined,
    isHidden: (object: number) => hidden.has(shape?.objects[object].name ?? ""),
    showsEdges: viewer.showsEdges.value,
    evidence: summary?.evidence,
  };
  return (
    <View
      viewport={viewport}
      content={content}
      label={`View of ${baseName(run.path)}`}
      follows={
        viewer.follows.value && run === viewer.run
          ? (object) => shape?.objects[object].kind !== "obstacle"
          : undefined
      }
      keepsCamera={run !== viewer.run}
      onClick={pick}
    >
      {viewer.second.value && <span class="caption">{baseName(run.path)}</span>}
      {picked?.run === run && frame && (
        <Marker viewport={viewport} at={pointAt(frame.points, picked.vertex)}>
          <span class="dot" />
        </Marker>
      )}
      <TroubleMarker viewport={viewport} at={spot} />
      <div class="notices">
        {run.error.value && <Notice isError title="This cannot be shown" text={run.error.value} />}
        {trouble && (
          <Notice isError title={trouble[0]} text={trouble[1]}>
            <ShowTrouble viewport={viewport} at={spot} />
          </Notice>
        )}
        {!frame && !trouble && !run.error.value && (
          <Notice
            title={summary?.times.length === 0 ? "Waiting for the first frame" : "Reading the run"}
          />
        )}
      </div>
      {children}
    </View>
  );
}

function SecondPane({
  first,
  onViewport,
  ...props
}: Omit<PaneProps, "viewport"> & { first: Viewport; onViewport: (viewport?: Viewport) => void }) {
  const viewport = useViewport();
  useSignalEffect(() => {
    onViewport(viewport);
    return () => onViewport(undefined);
  });
  useSignalEffect(() => void (first.moves.value, viewport?.copyCamera(first)));
  useSignalEffect(() => void (viewport && viewport.moves.value > 0 && first.copyCamera(viewport)));
  return viewport ? <Pane {...props} viewport={viewport} /> : <NoWebGl />;
}

/** One run, or two with linked cameras. */
export function RunView({ viewer }: { viewer: RunViewer }) {
  const viewport = useViewport();
  const viewports = useMemo(() => (viewport ? [viewport] : []), []);
  const { shape, frame } = viewer.run.shown.value ?? {};
  const [wish, second] = [viewer.slice.value, viewer.second.value];
  // The plane stays where it was put while the cloth moves.
  const slice = useMemo(() => {
    if (!wish || !shape || !frame) return undefined;
    const { min, max } = boxOf(shape, frame.points, (k) => shape.objects[k].kind !== "obstacle");
    return {
      axis: wish.axis,
      level: MathUtils.lerp(min.getComponent(wish.axis), max.getComponent(wish.axis), wish.share),
    };
  }, [wish, shape]);
  if (!viewport) return <NoWebGl />;
  return (
    <main class="views">
      <Pane viewer={viewer} run={viewer.run} viewport={viewport} slice={slice}>
        <Legend colouring={viewer.colouring.value} />
      </Pane>
      {second && (
        <SecondPane
          key={second.path}
          viewer={viewer}
          run={second}
          slice={slice}
          first={viewport}
          onViewport={(other) => viewports.splice(1, 1, ...(other ? [other] : []))}
        />
      )}
      <ViewButtons
        viewports={viewports}
        name={baseName(viewer.run.path)}
        showsEdges={viewer.showsEdges}
        follows={viewer.follows}
      />
    </main>
  );
}
