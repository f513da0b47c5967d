import { useSignal } from "@preact/signals";
import { Plus, X } from "lucide-preact";
import { useEffect, useRef } from "preact/hooks";
import uPlot from "uplot";
import { baseName } from "../document/file-paths";
import { Button, IconButton, Select } from "../ui/controls";
import { followPointer } from "../ui/input";
import { brief, labelOf } from "../ui/numbers";
import type { RunReader } from "./run-reader";
import type { RunViewer } from "./run-viewer";

const strokes = ["#3f5bd1", "#d9822b"];

function columnOf(run: RunReader, name: string): uPlot.AlignedData {
  const { time, [name]: values } = run.steps.value;
  return [
    Array.from(time ?? []),
    Array.from(time ?? [], (_, k) => (Number.isFinite(values?.[k]) ? values[k] : null)),
  ];
}

function Plot({ viewer, name }: { viewer: RunViewer; name: string }) {
  const holder = useRef<HTMLDivElement>(null);
  const cursor = useRef(document.createElement("div"));
  const runs = [viewer.run, viewer.other.value ?? []].flat();
  const time = viewer.time.value;
  const end = Math.max(viewer.end.value, viewer.run.steps.value.time?.at(-1) ?? 0, 1e-9);
  useEffect(() => {
    if (!holder.current) return;
    const axis = {
      stroke: "#6b7280",
      font: "10px system-ui",
      grid: { stroke: "#eef0f3", width: 1 },
      ticks: { show: false },
    };
    const values = (_: uPlot, ticks: number[]) => ticks.map((tick) => brief(tick, 3));
    const plot = new uPlot(
      {
        width: holder.current.clientWidth,
        height: 110,
        legend: { show: false },
        cursor: { show: false },
        scales: { x: { time: false, range: [0, end] } },
        axes: [
          { ...axis, size: 20, gap: 0, values },
          { ...axis, size: 50, space: 22, values },
        ],
        series: [
          {},
          ...runs.map((_, k) => ({ stroke: strokes[k], width: 1.5, points: { show: false } })),
        ],
      },
      uPlot.join(runs.map((run) => columnOf(run, name))),
      holder.current,
    );
    cursor.current.className = "plot-cursor";
    plot.over.append(cursor.current);
    const seek = (event: PointerEvent) =>
      viewer.seek(plot.posToVal(event.clientX - plot.over.getBoundingClientRect().left, "x"));
    plot.over.addEventListener("pointerdown", (event) => {
      seek(event);
      followPointer(event, { move: seek });
    });
    return () => plot.destroy();
  }, [name, end, runs[0].steps.value, runs[1]?.steps.value]);
  cursor.current.style.left = `${(100 * time) / end}%`;
  return (
    <>
      <div ref={holder} role="img" aria-label={`Plot of ${name}`} />
      <p class="readings">
        {runs.map((run, k) => {
          const steps = run.steps.value;
          const row = steps.time?.findLastIndex((each) => each <= time * (1 + 1e-6)) ?? -1;
          return (
            <span key={k} style={{ color: strokes[k] }}>
              {runs.length > 1 && `${baseName(run.path)}: `}
              {brief(steps[name]?.[row] ?? NaN)}
            </span>
          );
        })}
      </p>
    </>
  );
}

/** Columns of steps.csv, with a cursor that is tied to the time line. */
export function Plots({ viewer }: { viewer: RunViewer }) {
  const chosen = useSignal(["iterations", "kinetic_energy"]);
  const names = Object.keys(viewer.run.steps.value).filter((name) => name !== "time");
  if (names.length === 0) return <p class="quiet">This run has no table of steps yet.</p>;
  const choices = names.map((name) => [name, labelOf(name)]);
  return (
    <>
      {chosen.value.map((name, k) => (
        <div class="plot" key={k}>
          <div class="row">
            <Select
              label={`Column of plot ${k + 1}`}
              value={name}
              choices={choices}
              onChange={(value) => (chosen.value = chosen.value.with(k, value))}
            />
            <IconButton
              icon={X}
              label="Remove this plot"
              onClick={() => (chosen.value = chosen.value.toSpliced(k, 1))}
            />
          </div>
          <Plot viewer={viewer} name={name} />
        </div>
      ))}
      <Button
        icon={Plus}
        label="Add a plot"
        onClick={() =>
          (chosen.value = [...chosen.value, names.includes("contacts") ? "contacts" : names[0]])
        }
      />
    </>
  );
}
