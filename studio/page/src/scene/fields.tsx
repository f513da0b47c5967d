/** Rows of a form, each for one key of the scene. An empty one shows the default. */
import { useSignal } from "@preact/signals";
import { RotateCcw } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { site } from "../app/place";
import type { Editor } from "../document/editor";
import { baseName, folderOf, relativeTo } from "../document/file-paths";
import { listOf, numberOf, numbersOf, startsWith, textOf, type Path } from "../document/tree";
import { messageOf } from "../server/api";
import type { Data } from "../server/protocol";
import { Button, Check, IconButton, Select, TextBox } from "../ui/controls";
import { pickFile } from "../ui/FilePicker";
import { followPointer } from "../ui/input";
import { attempt } from "../ui/notices";
import { brief, labelOf, prettyUnit, typedNumber } from "../ui/numbers";
import { useBench } from "./workbench";

export interface FieldProps {
  path: Path;
  label?: string;
  unit?: string;
  help?: string;
  /** What holds while the key is not given. By default that is what the engine has filled in. */
  usual?: Data;
  /** The key cannot be left out. */
  isNeeded?: boolean;
  /** In place of setting the key alone. It gets nothing to remove the key. */
  write?: (editor: Editor, value: Data | undefined) => void;
}

function useField(props: FieldProps) {
  const bench = useBench();
  const slip = useSignal<string | undefined>(undefined);
  const { path } = props;
  const label = props.label ?? labelOf(String(path.at(-1)));
  const write = props.write ?? ((editor: Editor, value?: Data) => editor.set(path, value));
  const problem = bench.problem.value;
  const set = (value: () => Data | undefined) => {
    try {
      bench.doc.edit(`Change ${label.toLowerCase()}`, (editor) => write(editor, value()));
      slip.value = undefined;
    } catch (error) {
      slip.value = messageOf(error);
    }
  };
  return {
    ...props,
    bench,
    label,
    write,
    set,
    given: bench.doc.scene.value.get(path),
    usual: props.usual ?? bench.resolved(path),
    error:
      slip.value ?? (problem?.path && startsWith(problem.path, path) ? problem.text : undefined),
  };
}

type Field = ReturnType<typeof useField>;

function Row({
  field,
  onPress,
  isWide,
  children,
}: {
  field: Field;
  onPress?: (event: PointerEvent) => void;
  isWide?: boolean;
  children: ComponentChildren;
}) {
  return (
    <div class={`field ${isWide ? "stacked" : ""}`} title={field.help}>
      <span class={`label ${onPress ? "slides" : ""}`} onPointerDown={onPress}>
        {field.label} {field.unit && <span class="quiet">{prettyUnit(field.unit)}</span>}
      </span>
      <div class="row">
        {children}
        {field.given !== undefined && !field.isNeeded && (
          <IconButton
            icon={RotateCcw}
            label={`Use the default for ${field.label.toLowerCase()}`}
            onClick={() => field.set(() => undefined)}
          />
        )}
      </div>
      {field.error && (
        <p class="wrong" role="alert">
          {field.error}
        </p>
      )}
    </div>
  );
}

function typed(value: Data | undefined): string {
  if (typeof value === "number") return brief(value, 10);
  return typeof value === "object" ? "…" : String(value ?? "");
}

/** Dragging its label changes the number too. */
export function NumberField(props: FieldProps & { isWhole?: boolean }) {
  const field = useField(props);
  const slide = (press: PointerEvent) => {
    const start = numberOf(field.given, numberOf(field.usual, 0));
    const step = 10 ** Math.floor(Math.log10(Math.abs(start) || 1) - 1);
    const gesture = field.bench.doc.begin(`Change ${field.label.toLowerCase()}`, "live");
    const move = (event: PointerEvent) => {
      const value =
        start +
        Math.round((event.clientX - press.clientX) / 6) *
          (props.isWhole ? Math.max(step, 1) : step);
      gesture.update((editor) => field.write(editor, Number(value.toPrecision(6))));
    };
    followPointer(press, { ...gesture, move });
  };
  return (
    <Row field={field} onPress={slide}>
      <TextBox
        label={field.label}
        value={typed(field.given)}
        placeholder={typeof field.usual === "number" ? brief(field.usual) : typed(field.usual)}
        isWrong={!!field.error}
        onCommit={(text) =>
          field.set(() => (text === "" && !props.isNeeded ? undefined : typedNumber(text)))
        }
      />
    </Row>
  );
}

export function VectorField(props: FieldProps & { axes?: string[] }) {
  const field = useField(props);
  const axes = props.axes ?? ["x", "y", "z"];
  const usual = numbersOf(
    field.usual,
    axes.map(() => 0),
  );
  const now = numbersOf(field.given, usual);
  return (
    <Row field={field} isWide>
      {axes.map((axis, k) => (
        <TextBox
          key={axis}
          label={`${field.label} ${axis}`}
          value={typed(listOf(field.given)[k])}
          placeholder={brief(usual[k])}
          isWrong={!!field.error}
          onCommit={(text) => field.set(() => now.with(k, text === "" ? 0 : typedNumber(text)))}
        />
      ))}
    </Row>
  );
}

export function TextField(props: FieldProps) {
  const field = useField(props);
  const commit = (text: string) =>
    (text !== "" || !props.isNeeded) && field.set(() => text || undefined);
  return (
    <Row field={field}>
      <TextBox
        label={field.label}
        value={typed(field.given)}
        placeholder={typed(field.usual)}
        isWrong={!!field.error}
        onCommit={commit}
      />
    </Row>
  );
}

/** Each choice is a value, and perhaps a text and a tooltip for it. */
export function ChoiceField(props: FieldProps & { choices: string[][] }) {
  const field = useField(props);
  const word = textOf(field.given, textOf(field.usual));
  const known = props.choices.find(([value]) => value === word.toLowerCase());
  const choices = known ? props.choices : [[word, word || "Custom"], ...props.choices];
  return (
    <Row field={field}>
      <Select
        label={field.label}
        value={known?.[0] ?? word}
        choices={choices}
        onChange={(value) => field.set(() => value)}
      />
    </Row>
  );
}

export function FlagField(props: FieldProps) {
  const field = useField(props);
  return (
    <div class="field stacked" title={field.help}>
      <Check
        label={field.label}
        isOn={!!(field.given ?? field.usual)}
        onChange={(isOn) => field.set(() => isOn)}
      />
      {field.error && (
        <p class="wrong" role="alert">
          {field.error}
        </p>
      )}
    </div>
  );
}

const swatches = ["#c8553d", "#e0a458", "#588b6b", "#33658a", "#6d597a", "#e8e4da"];

export function ColourField(props: FieldProps) {
  const field = useField(props);
  const value = field.given ?? field.usual;
  const hex = (share: number) =>
    Math.round(255 * share)
      .toString(16)
      .padStart(2, "0");
  const colour = textOf(value, `#${numbersOf(value, [0.7, 0.7, 0.7]).map(hex).join("")}`);
  return (
    <Row field={field} isWide>
      {swatches.map((each) => (
        <button
          type="button"
          key={each}
          class="swatch"
          aria-label={`${field.label} ${each}`}
          style={{ background: each }}
          onClick={() => field.set(() => each)}
        />
      ))}
      <input
        type="color"
        aria-label={field.label}
        value={colour}
        onChange={({ currentTarget }) => field.set(() => currentTarget.value)}
      />
    </Row>
  );
}

export function FileField(props: FieldProps & { kinds: string[] }) {
  const field = useField(props);
  const choose = attempt(async () => {
    const file = await pickFile(`Choose the ${field.label.toLowerCase()}`, {
      kinds: props.kinds,
      action: "Choose",
    });
    const folder = folderOf(field.bench.doc.scene.value.fileOf(props.path));
    if (file !== undefined) field.set(() => relativeTo(folder, file, site.root));
  });
  return (
    <Row field={field}>
      <Button label={baseName(textOf(field.given)) || "Choose…"} onClick={choose} />
    </Row>
  );
}
