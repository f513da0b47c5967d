import { batch, signal } from "@preact/signals";
import { ask, messageOf, oneAtATime } from "../server/api";
import type { Frame, RunSummary, Shape } from "../server/protocol";

/** A field to colour by. `other` is a second run, for the fields "distance" and "shift". */
export interface FieldChoice {
  field: string;
  /** Negative for the length of a vector. */
  column: number;
  other?: string;
}

/** One run on the server. It holds a single frame, so a long run takes no more memory than a short one. */
export class RunReader {
  readonly summary = signal<RunSummary | undefined>(undefined);
  readonly steps = signal<Record<string, Float32Array>>({});
  readonly shown = signal<
    { shape: Shape; frame: Frame; number: number; choice?: FieldChoice } | undefined
  >(undefined);
  readonly error = signal<string | undefined>(undefined);
  private wanted?: { number: number; choice?: FieldChoice };
  private timer = 0;
  private isClosed = false;

  constructor(readonly path: string) {
    void this.look();
  }

  close(): void {
    this.isClosed = true;
    clearTimeout(this.timer);
  }

  frameAt(time: number): number {
    const times = this.summary.value?.times ?? [];
    const next = times.findIndex((each) => each >= time);
    if (next < 0) return times.length - 1;
    return next > 0 && time - times[next - 1] < times[next] - time ? next - 1 : next;
  }

  /** Frames that are asked for faster than they can be read are skipped. */
  want(number: number, choice?: FieldChoice): void {
    if (number < 0 || JSON.stringify({ number, choice }) === JSON.stringify(this.wanted)) return;
    this.wanted = { number, choice };
    this.fetch();
  }

  private readonly fetch = oneAtATime(async () => {
    if (!this.wanted || this.isClosed) return;
    const { number, choice } = this.wanted;
    try {
      const frame = await ask<Frame>("frame", { path: this.path, frame: number, ...choice });
      const known = this.shown.peek()?.shape;
      const shape =
        known?.key === frame.key
          ? known
          : await ask<Shape>("shape", { path: this.path, frame: number });
      batch(() => {
        this.shown.value = { shape, frame, number, choice };
        this.error.value = undefined;
      });
      await new Promise((resume) => requestAnimationFrame(resume));
    } catch (error) {
      this.error.value = messageOf(error);
    }
  });

  /** Reads where the run stands, now and again, since even one that has ended may be resumed. */
  private async look(): Promise<void> {
    try {
      const summary = await ask<RunSummary>("summary", { path: this.path });
      const old = this.summary.peek();
      if (JSON.stringify(summary) !== JSON.stringify(old)) {
        if (old && summary.times.length < old.times.length) this.wanted = undefined;
        this.summary.value = summary;
        this.steps.value = await ask("steps", { path: this.path });
      }
      if (!this.shown.peek()) this.error.value = undefined;
    } catch (error) {
      this.error.value = messageOf(error);
    }
    const isActive = ["running", "waiting"].includes(this.summary.peek()?.status ?? "waiting");
    if (!this.isClosed)
      this.timer = window.setTimeout(() => void this.look(), isActive ? 1000 : 5000);
  }
}
