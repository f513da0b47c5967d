import { batch, computed, signal } from "@preact/signals";
import { call, messageOf } from "../server/api";
import type { How } from "../server/protocol";
import { Editor, parse, patternFile, type Files } from "./editor";
import { baseName } from "./file-paths";
import { tablesOf } from "./tree";

export interface Step {
  label: string;
  files: Files;
}

/** All that there is to a scene that is being edited. */
export interface DocumentState {
  files: Files;
  /** Each file as it was on the disk when it was last read or written, or null if it is new. */
  saved: Record<string, string | null>;
  past: Step[];
  future: Step[];
}

/** An edit that follows the pointer, and is one step to undo. */
export interface Gesture {
  /** Replaces what the last call did. */
  update(change: (editor: Editor) => void): void;
  end(): void;
  cancel(): void;
}

const mostSteps = 200;

/** A scene with its pattern files, and the history of its edits. */
export class SceneDocument {
  readonly path;
  readonly state;
  /** What the simulation should do about the latest change. */
  how: How = "open";
  /** Set during a gesture. The simulation follows a "live" one, and waits for the end of another. */
  readonly gesture = signal<"live" | "quiet" | undefined>(undefined);

  readonly files = computed(() => this.state.value.files);
  readonly isUnsaved = computed(() => this.unsavedFiles().length > 0);
  /** Says what is wrong, if some file is not TOML. */
  readonly syntaxError = computed(() => {
    for (const [file, text] of Object.entries(this.files.value)) {
      try {
        parse(text);
      } catch (error) {
        return `${baseName(file)}, ${messageOf(error)}`;
      }
    }
    return undefined;
  });
  /** For reading. The scene looks empty while it is not TOML. */
  readonly scene = computed(
    () =>
      new Editor(
        this.path.value,
        this.syntaxError.value ? { [this.path.value]: "" } : this.files.value,
      ),
  );

  constructor(path: string, state: DocumentState) {
    this.path = signal(path);
    this.state = signal(state);
  }

  static fromText(path: string, text: string, saved: string | null): SceneDocument {
    return new SceneDocument(path, {
      files: { [path]: text },
      saved: { [path]: saved },
      past: [],
      future: [],
    });
  }

  unsavedFiles(): string[] {
    const { files, saved } = this.state.value;
    return Object.keys(files).filter((file) => files[file] !== saved[file]);
  }

  /** Reads the pattern files that the scene names. One that is missing is for weft to report. */
  async readPatterns(): Promise<void> {
    for (const cloth of tablesOf(this.scene.value.get(["cloth"]))) {
      const path = patternFile(this.path.value, cloth);
      if (path === undefined || path in this.files.value) continue;
      const text = await call<string>("text", { path }).catch(() => undefined);
      const { files, saved } = this.state.value;
      if (text === undefined || path in files) continue;
      this.state.value = {
        ...this.state.value,
        files: { ...files, [path]: text },
        saved: { ...saved, [path]: text },
      };
    }
  }

  /** Makes one step that can be undone. If `change` throws, nothing changes. */
  edit<T>(label: string, change: (editor: Editor) => T, how: How = "follow"): T {
    if (this.syntaxError.value)
      throw new Error("The scene is not valid TOML. Correct its text first.");
    const editor = new Editor(this.path.value, this.files.value);
    const result = change(editor);
    this.record(label, this.files.value, editor.files, how);
    return result;
  }

  replaceText(file: string, text: string): void {
    this.record("Edit the text", this.files.value, { ...this.files.value, [file]: text }, "follow");
  }

  begin(label: string, kind: "live" | "quiet"): Gesture {
    const before = this.files.value;
    const finish = (files: Files) =>
      batch(() => {
        this.state.value = { ...this.state.value, files };
        this.record(label, before, files, "follow");
        this.gesture.value = undefined;
      });
    return {
      update: (change) => {
        if (this.syntaxError.value) return;
        const editor = new Editor(this.path.value, before);
        change(editor);
        this.how = "follow";
        batch(() => {
          this.gesture.value = kind;
          this.state.value = { ...this.state.value, files: editor.files };
        });
      },
      end: () => finish(this.files.value),
      cancel: () => finish(before),
    };
  }

  undo(): void {
    this.travel("past", "future");
  }

  redo(): void {
    this.travel("future", "past");
  }

  private travel(from: "past" | "future", to: "past" | "future"): void {
    const state = this.state.value;
    const step = state[from].at(-1);
    if (!step || this.gesture.value) return;
    this.how = "follow";
    this.state.value = {
      ...state,
      files: { ...state.files, ...step.files },
      [from]: state[from].slice(0, -1),
      [to]: [...state[to], { label: step.label, files: state.files }],
    };
  }

  private record(label: string, before: Files, files: Files, how: How): void {
    if (Object.keys(files).every((file) => files[file] === before[file])) return;
    const past = [...this.state.value.past, { label, files: before }].slice(-mostSteps);
    this.how = how;
    this.state.value = { ...this.state.value, files, past, future: [] };
  }
}
