import { computed, effect, signal, untracked } from "@preact/signals";
import { labelOf } from "../ui/numbers";
import { rangeOf, type Colouring } from "../view/colours";

import { RunReader, type FieldChoice } from "./run-reader";

export const fieldUnits: Record<string, string> = {
  position: "m",
  rest: "m",
  velocity: "m/s",
  contact_force: "N",
  inner_force: "N",
  pressure: "Pa",
  ease: "m",
  deviation: "m",
  distance: "m",
  shift: "m",
};

export interface FieldOption extends FieldChoice {
  label: string;
}

function optionsFor(field: string, columns: number): FieldOption[] {
  const label = labelOf(field);
  if (field === "stretch")
    return ["larger", "smaller"].map((which, column) => ({
      field,
      column,
      label: `${label}, ${which}`,
    }));
  if (columns === 1) return [{ field, column: 0, label }];
  const parts = Array.from({ length: columns }, (_, column) => ({
    field,
    column,
    label: `${label}, ${columns === 3 ? "xyz"[column] : column}`,
  }));
  return [{ field, column: -1, label }, ...parts];
}

/** How the user is looking at a run, and perhaps at a second one. */
export class RunViewer {
  readonly run: RunReader;
  readonly other = signal<RunReader | undefined>(undefined);
  readonly isSideBySide = signal(true);
  readonly time = signal(0);
  readonly isPlaying = signal(false);
  /** The label of one of `options`, or nothing for the objects' own looks. */
  readonly field = signal("");
  /** Ends of the legend that the user has fixed. */
  readonly limits = signal<{ low?: number; high?: number }>({});
  readonly hidden = signal<ReadonlySet<string>>(new Set());
  /** `share` is of the way across the cloth's box. */
  readonly slice = signal<{ axis: number; share: number } | undefined>(undefined);
  readonly picked = signal<{ run: RunReader; vertex: number; triangle: number } | undefined>(
    undefined,
  );
  readonly showsEdges = signal(false);
  readonly follows = signal(false);

  readonly times = computed(() => this.run.summary.value?.times ?? []);
  readonly end = computed(() => this.times.value.at(-1) ?? 0);
  readonly options = computed<FieldOption[]>(() => {
    const other = this.other.value?.path;
    const stored = Object.entries(this.run.summary.value?.fields ?? {}).flatMap(
      ([name, { columns }]) => optionsFor(name, columns),
    );
    if (other === undefined) return stored;
    return [
      { field: "distance", column: 0, other, label: "Distance to the other surface" },
      { field: "shift", column: 0, other, label: "Distance to the same vertex" },
      ...stored,
    ];
  });
  readonly choice = computed(() =>
    this.options.value.find((option) => option.label === this.field.value),
  );
  readonly second = computed(() => (this.isSideBySide.value ? this.other.value : undefined));

  /** The range grows to hold every frame that has been seen, so that colours keep their meaning. */
  private seen?: { label: string; range: [number, number] };
  readonly colouring = computed<Colouring | undefined>(() => {
    const choice = this.choice.value;
    if (!choice) return undefined;
    const frames = [this.run, this.second.value].flatMap((run) =>
      run && this.hasField(run) ? [run.shown.value?.frame] : [],
    );
    const earlier = this.seen?.label === choice.label ? this.seen.range : rangeOf(undefined);
    const range = frames.reduce((sum, frame) => rangeOf(frame?.field, sum), earlier);
    this.seen = { label: choice.label, range };
    const { low = range[0], high = range[1] } = this.limits.value;
    if (!(range[0] <= range[1])) return undefined;
    const onCells = this.run.summary.value?.fields[choice.field]?.onCells ?? false;
    return {
      label: choice.label,
      unit: fieldUnits[choice.field] ?? "",
      onCells,
      low,
      high,
      shown: (value) => value,
    };
  });

  private readonly stops: (() => void)[];

  constructor(path: string) {
    this.run = new RunReader(path);
    let lastEnd: number | undefined;
    this.stops = [
      effect(() => {
        // A run opens at its last frame, and the view stays there as more are written.
        const end = this.end.value;
        untracked(() => {
          if (
            !this.isPlaying.value &&
            (lastEnd === undefined || this.time.value >= Math.min(lastEnd, end))
          )
            this.time.value = end;
        });
        lastEnd = end;
      }),

      effect(() => {
        const choice = this.choice.value;
        this.run.want(this.run.frameAt(this.time.value), choice);
        const second = this.second.value;
        second?.want(
          second.frameAt(this.time.value),
          choice?.other ? { ...choice, other: this.run.path } : choice,
        );
      }),
      effect(() => (this.isPlaying.value ? untracked(() => this.play()) : undefined)),
    ];
  }

  close(): void {
    this.stops.forEach((stop) => stop());
    this.run.close();
    this.other.value?.close();
  }

  /** Whether the frame that a run shows came with the field that is now chosen. */
  hasField(run: RunReader): boolean {
    const [has, wanted] = [run.shown.value?.choice, this.choice.value];
    return wanted !== undefined && has?.field === wanted.field && has.column === wanted.column;
  }

  compareWith(path: string | undefined): void {
    this.other.value?.close();
    this.seen = undefined;
    this.picked.value = undefined;
    this.other.value = path === undefined ? undefined : new RunReader(path);
  }

  seek(time: number): void {
    this.isPlaying.value = false;
    this.time.value = this.times.value[this.run.frameAt(time)] ?? 0;
  }

  stepBy(frames: number): void {
    this.seek(this.times.value[this.run.frameAt(this.time.value) + frames] ?? this.time.value);
  }

  /** Plays at the speed of the clock, again and again, until the function that it returns is called. */
  private play(): () => void {
    const first = this.times.value[0] ?? 0;
    let last = performance.now();
    if (this.time.value >= this.end.value) this.time.value = first;
    const tick = () => {
      const now = performance.now();
      const time = this.time.value + (now - last) / 1000;
      this.time.value = this.time.value >= this.end.value ? first : Math.min(time, this.end.value);
      last = now;
      request = requestAnimationFrame(tick);
    };
    let request = requestAnimationFrame(tick);
    return () => cancelAnimationFrame(request);
  }
}
