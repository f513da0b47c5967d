import { ChevronLeft, ChevronRight, Pause, Play } from "lucide-preact";
import { useEffect, useMemo } from "preact/hooks";
import { TitleBar } from "../app/TitleBar";
import { baseName } from "../document/file-paths";
import { IconButton, Section } from "../ui/controls";
import { useShortcuts } from "../ui/input";
import { brief } from "../ui/numbers";
import { TimeLine } from "../ui/TimeLine";
import { PickedVertex } from "./PickedVertex";
import { Plots } from "./Plots";
import { RunViewer } from "./run-viewer";
import { RunOptions } from "./RunOptions";
import { RunView } from "./RunView";

function Playback({ viewer }: { viewer: RunViewer }) {
  const isPlaying = viewer.isPlaying.value;
  const toggle = () =>
    isPlaying ? viewer.seek(viewer.time.value) : void (viewer.isPlaying.value = true);
  useShortcuts({
    Space: toggle,
    ArrowLeft: () => viewer.stepBy(-1),
    ArrowRight: () => viewer.stepBy(1),
    Home: () => viewer.seek(0),
    End: () => viewer.seek(Infinity),
  });
  return (
    <footer class="transport">
      <IconButton
        icon={ChevronLeft}
        label="Previous frame"
        keys="←"
        onClick={() => viewer.stepBy(-1)}
      />
      <IconButton
        icon={isPlaying ? Pause : Play}
        label={isPlaying ? "Pause" : "Play"}
        keys="Space"
        isPrimary
        onClick={toggle}
      />
      <IconButton
        icon={ChevronRight}
        label="Next frame"
        keys="→"
        onClick={() => viewer.stepBy(1)}
      />
      <TimeLine
        time={viewer.time.value}
        end={viewer.end.value}
        onSeek={(time) => viewer.seek(time)}
      />
    </footer>
  );
}

function Progress({ viewer }: { viewer: RunViewer }) {
  const summary = viewer.run.summary.value;
  if (!summary) return null;
  const { status, time = 0, endTime = 0, times } = summary;
  const text =
    status === "running" ? `running, at ${brief(time, 3)} of ${brief(endTime, 3)} s` : status;
  return (
    <span class={`badge ${status}`} title={summary.explanation}>
      {text}, {times.length === 1 ? "1 frame" : `${times.length} frames`}
    </span>
  );
}

export function RunPage({ path }: { path: string }) {
  const viewer = useMemo(() => new RunViewer(path), [path]);
  useEffect(() => () => viewer.close(), [viewer]);
  return (
    <div class="page">
      <TitleBar name={baseName(path)}>
        <Progress viewer={viewer} />
      </TitleBar>
      <div class="middle">
        <RunOptions viewer={viewer} />
        <RunView viewer={viewer} />
        <aside class="side right">
          <Section title="Vertex">
            <PickedVertex viewer={viewer} />
          </Section>
          <Section title="Steps">
            <Plots viewer={viewer} />
          </Section>
        </aside>
      </div>
      <Playback viewer={viewer} />
    </div>
  );
}
