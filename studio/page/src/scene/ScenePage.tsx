import { Hand, MapPin, Move, Redo2, Rotate3d, Save, Undo2 } from "lucide-preact";
import { useEffect, useMemo } from "preact/hooks";
import type { Mode } from "../app/place";
import { TitleBar } from "../app/TitleBar";
import type { SceneDocument } from "../document/document";
import { baseName } from "../document/file-paths";
import { GarmentEditor } from "../garment/GarmentEditor";
import { Button, IconButton, Menu } from "../ui/controls";
import { useShortcuts } from "../ui/input";
import { attempt } from "../ui/notices";
import { NoWebGl, useViewport } from "../view/View";
import type { Viewport } from "../view/viewport";
import { Inspector } from "./Inspector";
import { ObjectList } from "./ObjectList";
import { removeChosen } from "./objects";
import { editText, revert, saveScene } from "./saving";
import { Stage } from "./Stage";
import { Tools, type ToolEntry } from "./Tools";
import { Transport } from "./Transport";
import { BenchContext, useBench, Workbench } from "./workbench";

const tools: ToolEntry[] = [
  { tool: "move", icon: Move, label: "Select and move", key: "v" },
  { tool: "turn", icon: Rotate3d, label: "Turn", key: "e" },
  {
    tool: "pull",
    icon: Hand,
    label: "Pull the cloth",
    key: "g",
    hint: "Drag the cloth. The scene plays while you do.",
  },
  {
    tool: "pin",
    icon: MapPin,
    label: "Add a pin",
    key: "n",
    hint: "Click the cloth where it is to be held.",
  },
];

function SceneEditor({ viewport }: { viewport: Viewport }) {
  const bench = useBench();
  const remove = () => removeChosen(bench);
  useShortcuts({ Delete: remove, Backspace: remove, Escape: () => (bench.tool.value = "move") });
  const canPull = bench.engine.status.value.takesForces ?? true;
  return (
    <>
      <ObjectList />
      <main class="views">
        <Stage viewport={viewport}>
          <Tools entries={tools.filter(({ tool }) => canPull || tool !== "pull")} />
        </Stage>
      </main>
      <Inspector />
    </>
  );
}

function Bar() {
  const bench = useBench();
  const { doc, mode } = bench;
  const { past, future, saved } = doc.state.value;
  const [undo, redo, save] = [() => doc.undo(), () => doc.redo(), attempt(() => saveScene(doc))];
  const saveAs = attempt(() => saveScene(doc, true));
  useShortcuts({
    "Ctrl+z": undo,
    "Ctrl+Shift+z": redo,
    "Ctrl+y": redo,
    "Ctrl+s": save,
    "Ctrl+Shift+s": saveAs,
  });
  const tab = (label: string, value: Mode) => (
    <Button label={label} isOn={mode.value === value} onClick={() => (mode.value = value)} />
  );
  return (
    <TitleBar name={baseName(doc.path.value)}>
      {doc.isUnsaved.value && <span class="badge">unsaved</span>}
      <div class="segments centred">
        {tab("Scene", "scene")}
        {tab("Garment", "garment")}
      </div>
      <IconButton
        icon={Undo2}
        label="Undo"
        hint={`Undo: ${past.at(-1)?.label ?? "nothing"}`}
        keys="Ctrl+Z"
        disabled={past.length === 0}
        onClick={undo}
      />
      <IconButton
        icon={Redo2}
        label="Redo"
        hint={`Redo: ${future.at(-1)?.label ?? "nothing"}`}
        keys="Ctrl+Shift+Z"
        disabled={future.length === 0}
        onClick={redo}
      />
      <Button icon={Save} label="Save" keys="Ctrl+S" onClick={save} />
      <Menu label="More">
        <Button label="Save as…" keys="Ctrl+Shift+S" onClick={saveAs} />
        <Button label="Edit as text…" onClick={() => editText(doc)} />
        <Button
          label="Go back to the saved file…"
          disabled={saved[doc.path.value] === null}
          onClick={attempt(() => revert(doc))}
        />
      </Menu>
    </TitleBar>
  );
}

export function ScenePage({ doc, firstMode }: { doc: SceneDocument; firstMode: Mode }) {
  const bench = useMemo(() => new Workbench(doc, firstMode), [doc]);
  const viewport = useViewport();
  const mode = bench.mode.value;
  useEffect(() => () => bench.close(), [bench]);
  useEffect(() => void (bench.tool.value = "move"), [mode]);
  const Editor = mode === "scene" ? SceneEditor : GarmentEditor;
  return (
    <BenchContext.Provider value={bench}>
      <div class="page">
        <Bar />
        <div class="middle">{viewport ? <Editor viewport={viewport} /> : <NoWebGl />}</div>
        <Transport />
      </div>
    </BenchContext.Provider>
  );
}
