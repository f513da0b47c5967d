import { computed, effect, signal, untracked } from "@preact/signals";
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import { noteInAddress, site, type Mode } from "../app/place";
import type { SceneDocument } from "../document/document";
import type { Editor } from "../document/editor";
import { numberOf, valueAt, type Path } from "../document/tree";
import { keepUnsaved } from "../document/unsaved";
import { isConnected } from "../server/api";
import { Engine } from "../server/engine";
import type { Data, How } from "../server/protocol";
import { complain } from "../ui/notices";

import { problemIn } from "./problem";

/** A table of the scene, such as the second obstacle, and perhaps one of its pins. */
export interface Chosen {
  kind: string;
  index: number;
  pin?: number;
}

export type Tool =
  "move" | "turn" | "pull" | "pin" | "panel" | "hole" | "dart" | "seam" | "cut" | "triangles";

/** A scene that is being edited, the simulation that follows it, and what the user has in hand. */
export class Workbench {
  readonly engine = new Engine();
  readonly mode;
  readonly tool = signal<Tool>("move");
  readonly chosen = signal<Chosen | undefined>(undefined);
  /** "stretch", "ease", "velocity", or nothing for the looks. */
  readonly field = signal("");
  /** The time that the user has gone to, in a scene that is posed by key frames. */
  readonly cursor = signal(0);
  readonly showsEdges = signal(false);
  readonly follows = signal(false);

  readonly problem = computed(() => {
    const { error } = this.engine.status.value;
    return error === undefined ? undefined : problemIn(error, Object.keys(this.doc.files.peek()));
  });
  readonly isPosed = computed(() => this.engine.status.value.isGeometric ?? false);
  readonly time = computed(() =>
    this.isPosed.value && this.engine.status.value.phase !== "playing"
      ? this.cursor.value
      : this.shownTime(),
  );
  readonly duration = computed(() => numberOf(this.doc.scene.value.get(["time", "duration"]), 0));
  readonly frameRate = computed(() =>
    numberOf(this.doc.scene.value.get(["time", "frame_rate"]), 25),
  );

  private readonly stops: (() => void)[];
  private wasPlaying = false;

  constructor(
    readonly doc: SceneDocument,
    mode: Mode,
  ) {
    this.mode = signal(mode);
    let loaded: string | undefined;
    const hasBody = computed(() =>
      doc.scene.value.tables(["obstacle"]).some((table) => "rig" in table || "sequence" in table),
    );
    this.stops = [
      keepUnsaved(site.root, doc, (error) => isConnected.peek() && complain(error)),
      effect(() => void (this.follows.value = hasBody.value)),
      effect(() => noteInAddress(this.mode.value, doc.path.value)),
      effect(() => {
        const files = JSON.stringify(doc.files.value);
        if (doc.gesture.value === "quiet" || doc.syntaxError.value || files === loaded) return;
        untracked(() => {
          this.load(loaded === undefined ? "open" : doc.how);
          void doc.readPatterns();
        });
        loaded = files;
      }),
      effect(() => {
        if (!this.engine.isTaken.value) this.engine.send({ type: "show", field: this.field.value });
      }),

      effect(() => {
        // Playing moves the cursor, up to the frame at which it stops.
        const isPlaying = this.engine.status.value.phase === "playing";
        const time = this.shownTime();
        if (isPlaying || this.wasPlaying) this.cursor.value = time;
        this.wasPlaying = isPlaying;
      }),
    ];
  }

  close(): void {
    this.stops.forEach((stop) => stop());
    this.engine.close();
  }

  /** Makes an edit, and tells the user if it cannot be made. */
  edit<T>(label: string, change: (editor: Editor) => T, how?: How): T | undefined {
    try {
      return this.doc.edit(label, change, how);
    } catch (error) {
      complain(error);
      return undefined;
    }
  }

  /** Returns a key's value with the defaults filled in, as the engine last read the scene. */
  resolved(path: Path): Data | undefined {
    return valueAt(this.engine.status.value.resolved, path);
  }

  reset(): void {
    this.cursor.value = 0;
    this.load("reset");
    this.engine.send({ type: "show", field: this.field.value });
  }

  /** Plays, steps or sews. An engine that has lost the scene gets it again first. */
  go(type: "play" | "step" | "sew"): void {
    if (
      this.engine.isTaken.value ||
      ["cancelled", "crashed"].includes(this.engine.status.value.phase)
    )
      this.reset();
    if (this.tool.value !== "pull") this.tool.value = "move";
    this.engine.send({ type });
  }

  seek(time: number): void {
    this.wasPlaying = false;
    this.cursor.value = this.onFrame(time);
    this.engine.send({ type: "seek", time: this.cursor.value });
  }

  /** Returns the time of the nearest frame. */
  onFrame(time: number): number {
    const rate = this.frameRate.value;
    return Number(
      (
        Math.max(
          0,
          Math.min(Math.round(time * rate), Math.floor(this.duration.value * rate + 1e-9)),
        ) / rate
      ).toFixed(6),
    );
  }

  /** Returns the table that an object of the view has come from. */
  tableOf(object: number): Chosen | undefined {
    const found = this.engine.shown.value?.shape.objects[object];
    return found?.table === undefined ? undefined : { kind: found.kind, index: found.table };
  }

  isChosen(object: number): boolean {
    const [table, chosen] = [this.tableOf(object), this.chosen.value];
    return chosen !== undefined && table?.kind === chosen.kind && table.index === chosen.index;
  }

  private shownTime(): number {
    return this.engine.status.value.isOpen ? 0 : (this.engine.shown.value?.frame.time ?? 0);
  }

  private load(how: How): void {
    const { doc } = this;
    this.engine.load(
      doc.path.value,
      doc.files.value,
      how,
      this.cursor.value,
      doc.gesture.value !== undefined,
    );
  }
}

export const BenchContext = createContext<Workbench | undefined>(undefined);

export function useBench(): Workbench {
  const bench = useContext(BenchContext);
  if (!bench) throw new Error("This part of the page needs a scene.");
  return bench;
}
