import {
  DiamondMinus,
  DiamondPlus,
  Info,
  Pause,
  Play,
  SkipBack,
  Spline,
  StepForward,
} from "lucide-preact";
import { Button, IconButton } from "../ui/controls";
import { showDialog } from "../ui/dialogs";
import { followPointer, useShortcuts } from "../ui/input";
import { brief } from "../ui/numbers";
import { TimeLine } from "../ui/TimeLine";
import { keyTimes, moveKeys, removeKeys } from "./keys";
import { keyAllPins } from "./Pins";
import { useBench } from "./workbench";

function KeyMarks({ timeAt }: { timeAt: (event: PointerEvent) => number }) {
  const bench = useBench();
  const times = keyTimes(bench.doc.scene.value);
  const press = (event: PointerEvent, k: number) => {
    event.stopPropagation();
    bench.seek(times[k]);
    const gesture = bench.doc.begin("Move a key", "live");
    const move = (moved: PointerEvent) => {
      const to = bench.onFrame(timeAt(moved));
      if (to <= (times[k - 1] ?? -1) || to >= (times[k + 1] ?? Infinity)) return;
      bench.cursor.value = to;
      gesture.update((editor) => moveKeys(editor, times[k], to));
    };
    followPointer(event, { ...gesture, move });
  };
  return (
    <>
      {times.map(
        (time, k) =>
          time <= bench.duration.value && (
            <span
              key={k}
              class={`key ${time === bench.time.value ? "chosen" : ""}`}
              role="img"
              aria-label={`Key at ${brief(time)} s`}
              style={{ left: `${(100 * time) / bench.duration.value}%` }}
              onPointerDown={(event) => press(event, k)}
            />
          ),
      )}
    </>
  );
}

function KeyButtons() {
  const bench = useBench();
  const time = bench.time.value;
  useShortcuts({
    k: () => keyAllPins(bench),
    ArrowLeft: () => bench.seek(time - 1 / bench.frameRate.value),
  });
  return (
    <>
      <IconButton icon={DiamondPlus} label="Set a key" keys="K" onClick={() => keyAllPins(bench)} />
      <IconButton
        icon={DiamondMinus}
        label="Delete this key"
        disabled={!keyTimes(bench.doc.scene.value).includes(time)}
        onClick={() => bench.edit("Delete a key", (editor) => removeKeys(editor, time))}
      />
    </>
  );
}

function Notes({ notes }: { notes: string[] }) {
  const show = () =>
    void showDialog("What weft has noted", () => notes.map((note) => <p key={note}>{note}</p>));
  return notes.length > 0 ? (
    <Button
      icon={Info}
      label={notes.length === 1 ? "1 note" : `${notes.length} notes`}
      hint={notes.join("\n")}
      onClick={show}
    />
  ) : null;
}

export function Transport() {
  const bench = useBench();
  const { phase, isEmpty, notes, ranks = 1 } = bench.engine.status.value;
  const isBlocked = isEmpty || (phase === "refused" && !bench.engine.isBehind.value);
  const isPosed = bench.isPosed.value;
  const isGoing = phase === "playing" || bench.engine.isBusy.value;
  const hasPatterns = bench.doc.scene.value.tables(["cloth"]).some((cloth) => "pattern" in cloth);
  const toggle = () =>
    isGoing ? bench.engine.send({ type: "pause" }) : isBlocked || bench.go("play");
  const step = () =>
    isPosed
      ? bench.seek(bench.time.value + 1 / bench.frameRate.value)
      : isBlocked || bench.go("step");
  useShortcuts({ Space: toggle, ArrowRight: step, r: () => bench.reset() });
  return (
    <footer class="transport" data-phase={bench.engine.isBehind.value ? "loading" : phase}>
      {hasPatterns && (
        <Button
          icon={Spline}
          label="Sew"
          hint="Closes the seams, and lets the garment settle"
          disabled={isGoing}
          onClick={() => bench.go("sew")}
        />
      )}
      <IconButton icon={SkipBack} label="Reset" keys="R" onClick={() => bench.reset()} />
      <IconButton
        icon={isGoing ? Pause : Play}
        label={isGoing ? "Pause" : "Play"}
        keys="Space"
        isPrimary
        disabled={isBlocked}
        onClick={toggle}
      />
      <IconButton
        icon={StepForward}
        label="Step"
        keys="→"
        disabled={isBlocked || isGoing}
        onClick={step}
      />
      <TimeLine
        time={bench.time.value}
        end={bench.duration.value}
        onSeek={isPosed ? (time) => bench.seek(time) : undefined}
        marks={isPosed ? (timeAt) => <KeyMarks timeAt={timeAt} /> : undefined}
      />
      {isPosed && <KeyButtons />}
      <div class="notes">
        <Notes notes={notes ?? []} />
      </div>
      {ranks > 1 && <span class="badge">{ranks} ranks</span>}
    </footer>
  );
}
