import {
  CircleDashed,
  Link2,
  MousePointer2,
  PenTool,
  Rotate3d,
  Scissors,
  Triangle,
  TriangleDashed,
} from "lucide-preact";
import { useEffect, useMemo } from "preact/hooks";
import { folderOf, joined } from "../document/file-paths";
import { mannequin } from "../scene/additions";
import { appendObject } from "../scene/objects";
import { Tools, type ToolEntry } from "../scene/Tools";
import { useBench } from "../scene/workbench";
import { Button, Check } from "../ui/controls";
import { useShortcuts } from "../ui/input";
import { attempt, Notice } from "../ui/notices";
import { labelOf } from "../ui/numbers";
import type { Viewport } from "../view/viewport";
import { DrawingTable } from "./DrawingTable";
import { Fitting } from "./Fitting";
import { GarmentForm } from "./GarmentForm";
import { importPattern } from "./ImportPattern";
import { isSketching } from "./pointing";
import { Tailor } from "./tailor";

const closing = "then the first one again.";
const tools: ToolEntry[] = [
  { tool: "move", icon: MousePointer2, label: "Select and move", key: "v" },
  {
    tool: "panel",
    icon: PenTool,
    label: "Draw a panel",
    key: "p",
    hint: `Click its corners on a figure, ${closing}`,
  },
  { tool: "seam", icon: Link2, label: "Seam", key: "s", hint: "Click two edges to seam them." },
  {
    tool: "dart",
    icon: Triangle,
    label: "Dart",
    key: "d",
    hint: "Click an edge to put a dart in it.",
  },
  {
    tool: "hole",
    icon: CircleDashed,
    label: "Hole",
    key: "h",
    hint: `Click its corners inside a panel, ${closing}`,
  },
  {
    tool: "cut",
    icon: Scissors,
    label: "Cut out fabric",
    key: "c",
    hint: `Click round it, here or on the worn garment, ${closing}`,
  },
  {
    tool: "triangles",
    icon: TriangleDashed,
    label: "Edit triangles",
    key: "t",
    hint: "Click the mesh, here or on the worn garment.",
  },
  {
    tool: "turn",
    icon: Rotate3d,
    label: "Turn a panel",
    key: "e",
    hint: "Select a panel, and turn it by its rings in the 3D view.",
  },
];

function Options({ tailor }: { tailor: Tailor }) {
  const tool = tailor.bench.tool.value;
  const flag = (label: string, option: { value: boolean }) => (
    <Check label={label} isOn={option.value} onChange={(isOn) => (option.value = isOn)} />
  );
  return (
    <div class="tools options">
      {tool === "triangles"
        ? (["split", "flip", "remove"] as const).map((kind) => (
            <Button
              key={kind}
              label={labelOf(kind)}
              isOn={tailor.triangleEdit.value === kind}
              onClick={() => (tailor.triangleEdit.value = kind)}
            />
          ))
        : flag("Snap", tailor.snaps)}
      {(tool === "move" || tool === "panel") && flag("Symmetry", tailor.isSymmetric)}
      {tool === "cut" && flag("Sew it shut", tailor.reseams)}
      {isSketching(tailor) && (
        <Button
          label="Finish"
          keys="Enter"
          isPrimary
          disabled={tailor.polygon().length < 3}
          onClick={() => tailor.finishSketch()}
        />
      )}
    </div>
  );
}

function Advice({ tailor }: { tailor: Tailor }) {
  const { bench } = tailor;
  const [file, cloth] = [tailor.foreignFile.value, tailor.cloth.value];
  if (file !== undefined && cloth !== undefined) {
    const copy = attempt(async () => {
      const pattern = await importPattern(joined(folderOf(bench.doc.path.value), file));
      if (pattern) bench.edit("Copy the pattern in", (editor) => editor.setPattern(cloth, pattern));
    });
    return (
      <Notice
        title="This pattern is a GarmentCode file"
        text="The studio edits a copy of it in the scene."
      >
        <Button label="Copy it in" isPrimary onClick={copy} />
      </Notice>
    );
  }
  if (tailor.problem.value && tailor.problem.value !== bench.problem.value?.text)
    return <Notice isError title="This pattern cannot be sewn" text={tailor.problem.value} />;
  if (tailor.panels.value.length > 0 || bench.tool.value !== "move") return null;
  const hasBody = bench.doc.scene.value.tables(["obstacle"]).some((table) => !("plane" in table));
  return (
    <Notice
      title="A garment begins with a panel"
      text={
        hasBody
          ? "Draw it on the front of the figure. Then copy it to the back, and seam the two."
          : "It is easiest to draw on a body."
      }
    >
      {!hasBody && (
        <Button
          label="Add the mannequin"
          isPrimary
          onClick={() =>
            bench.edit("Add mannequin", (editor) => appendObject(editor, "obstacle", mannequin))
          }
        />
      )}
      <Button
        label="Start drawing"
        isPrimary={hasBody}
        onClick={() => (bench.tool.value = "panel")}
      />
    </Notice>
  );
}

/** The flat pattern beside the garment on its body. */
export function GarmentEditor({ viewport }: { viewport: Viewport }) {
  const bench = useBench();
  const tailor = useMemo(() => new Tailor(bench), [bench]);
  useEffect(() => () => tailor.close(), [tailor]);
  const { sketch } = tailor;
  const remove = () =>
    sketch.value.length > 0 ? void (sketch.value = sketch.value.slice(0, -1)) : tailor.removePart();
  const escape = () =>
    bench.tool.value === "move"
      ? void (tailor.part.value = undefined)
      : void (bench.tool.value = "move");
  useShortcuts({
    Delete: remove,
    Backspace: remove,
    Escape: escape,
    Enter: () => isSketching(tailor) && tailor.finishSketch(),
  });
  return (
    <>
      <main class="views garment">
        <div class="view">
          <DrawingTable tailor={tailor} />
          <Tools entries={tailor.foreignFile.value ? tools.slice(0, 1) : tools} />
          <Options tailor={tailor} />
          <div class="notices">
            <Advice tailor={tailor} />
          </div>
        </div>
        <Fitting tailor={tailor} viewport={viewport} />
      </main>
      <GarmentForm tailor={tailor} />
    </>
  );
}
