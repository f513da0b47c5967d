import { Columns2, Eye, EyeOff, X } from "lucide-preact";
import { baseName, folderOf } from "../document/file-paths";
import { Button, Check, IconButton, Section, Select, TextBox } from "../ui/controls";
import { pickFile } from "../ui/FilePicker";
import { attempt } from "../ui/notices";
import { brief, typedNumber } from "../ui/numbers";
import { colourOf } from "../view/patch";
import type { RunViewer } from "./run-viewer";

function Colours({ viewer }: { viewer: RunViewer }) {
  const colouring = viewer.colouring.value;
  const choices = [["", "The objects' looks"], ...viewer.options.value.map(({ label }) => [label])];
  const choose = (label: string) => {
    viewer.field.value = label;
    viewer.limits.value = {};
  };
  const limit = (end: "low" | "high", label: string) => (
    <TextBox
      label={label}
      value={String(viewer.limits.value[end] ?? "")}
      placeholder={brief(colouring?.[end] ?? NaN)}
      onCommit={attempt(
        (text: string) =>
          (viewer.limits.value = {
            ...viewer.limits.value,
            [end]: text ? typedNumber(text) : undefined,
          }),
      )}
    />
  );
  return (
    <Section title="Colour">
      <Select
        label="Colour by"
        value={viewer.choice.value?.label ?? ""}
        choices={choices}
        onChange={choose}
      />
      {colouring && (
        <div class="row">
          {limit("low", "Lowest value")}
          <span class="quiet">to</span>
          {limit("high", "Highest value")}
        </div>
      )}
    </Section>
  );
}

function Slicer({ viewer: { slice } }: { viewer: RunViewer }) {
  const now = slice.value;
  return (
    <Section title="Slice">
      <div class="segments">
        <Button label="Off" isOn={!now} onClick={() => (slice.value = undefined)} />
        {["x", "y", "z"].map((name, axis) => (
          <Button
            key={name}
            label={name}
            hint={`Slice across ${name}`}
            isOn={now?.axis === axis}
            onClick={() => (slice.value = { axis, share: now?.share ?? 0.5 })}
          />
        ))}
      </div>
      {now && (
        <input
          type="range"
          aria-label="Place of the slice"
          min={0}
          max={1}
          step={0.002}
          value={now.share}
          onInput={(event) => (slice.value = { ...now, share: event.currentTarget.valueAsNumber })}
        />
      )}
    </Section>
  );
}

function Comparison({ viewer }: { viewer: RunViewer }) {
  const other = viewer.other.value;
  const choose = attempt(async () => {
    const folder = viewer.run.path.startsWith("/") ? "." : folderOf(viewer.run.path);
    const path = await pickFile("Compare with a run", {
      kinds: ["run"],
      action: "Compare",
      folder: folder.startsWith("..") ? "." : folder,
    });
    if (path !== undefined) viewer.compareWith(path);
  });
  const layOut = (isSideBySide: boolean) => {
    viewer.isSideBySide.value = isSideBySide;
    if (!isSideBySide) viewer.field.value = viewer.options.value[0].label;
  };
  return (
    <Section title="Compare">
      {other ? (
        <>
          <div class="row">
            <span class="name">{baseName(other.path)}</span>
            <IconButton
              icon={X}
              label="Stop comparing"
              onClick={() => viewer.compareWith(undefined)}
            />
          </div>
          <Check label="Side by side" isOn={viewer.isSideBySide.value} onChange={layOut} />
        </>
      ) : (
        <Button icon={Columns2} label="Add a second run" onClick={choose} />
      )}
    </Section>
  );
}

function Objects({ viewer }: { viewer: RunViewer }) {
  const shape = viewer.run.shown.value?.shape;
  const toggle = (name: string) => {
    const hidden = new Set(viewer.hidden.value);
    if (!hidden.delete(name)) hidden.add(name);
    viewer.hidden.value = hidden;
  };
  return (
    <Section title="Objects">
      {shape?.objects.slice(0, 500).map(({ name }, k) => {
        const isHidden = viewer.hidden.value.has(name);
        return (
          <div class="row" key={k}>
            <span class="swatch" style={{ background: colourOf(shape.looks[k]).getStyle() }} />
            <span class={`name ${isHidden ? "quiet" : ""}`}>{name}</span>
            <IconButton
              icon={isHidden ? EyeOff : Eye}
              label={`${isHidden ? "Show" : "Hide"} ${name}`}
              onClick={() => toggle(name)}
            />
          </div>
        );
      })}
    </Section>
  );
}

export function RunOptions({ viewer }: { viewer: RunViewer }) {
  return (
    <aside class="side left">
      <Colours viewer={viewer} />
      <Slicer viewer={viewer} />
      <Comparison viewer={viewer} />
      <Objects viewer={viewer} />
    </aside>
  );
}
