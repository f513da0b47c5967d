import { ArrowLeftRight, Copy, FlipHorizontal2, Unlink } from "lucide-preact";
import { numbersOf, textOf } from "../document/tree";
import { NumberField, TextField, VectorField } from "../scene/fields";
import { FabricForm, LookForm } from "../scene/forms";
import type { Point } from "../server/protocol";
import { Button, Section, Select, TextBox } from "../ui/controls";
import { attempt } from "../ui/notices";
import { centimetres, typedNumber } from "../ui/numbers";
import { moveCorner, setLength, shapeEdge } from "./outline-edits";
import { copyPanel, detach, renamePanel } from "./panel-edits";
import type { Panel } from "./pattern";
import { between, lengthOf, minus, plus, scaled, turned } from "./plane";
import { mismatchOf } from "./Seams";
import type { Tailor } from "./tailor";

interface Props {
  tailor: Tailor;
  panel: Panel;
}

export function PanelForm({ tailor, panel }: Props) {
  const { bench } = tailor;
  const { path, keys, pattern, original } = panel;
  const cloth = bench.doc.scene.value.tables(["cloth"])[pattern.cloth];
  const [x, y, z] = numbersOf(keys.translate, [0, 0, 0]).map((each) => each * pattern.unit);
  const copy = (label: string, depth?: number) => {
    const index = bench.edit(label, (editor) => copyPanel(editor, panel, depth));
    if (index !== undefined) tailor.part.value = { kind: "panel", panel: index };
  };
  const across = `Copy to the ${y > 0 ? "front" : "back"}`;
  const standing = panel.outline.map((point) => plus(point, [panel.isMirrored ? -x : x, z]));
  return (
    <>
      <Section title="Panel">
        <TextField
          path={[...path, "name"]}
          isNeeded
          write={(editor, name) => renamePanel(editor, panel, textOf(name))}
        />
        <div class="row">
          <Button
            icon={Copy}
            label={across}
            onClick={() => copy(across, tailor.depthFor(standing, y > 0 ? -1 : 1))}
          />
          <Button
            icon={FlipHorizontal2}
            label="Mirror"
            hint="Adds its mirror image, on the other side of the body"
            onClick={() => copy("Mirror the panel")}
          />
        </div>
        {original && (
          <div class="row">
            <span class="quiet name">It follows {original.name}.</span>
            <Button
              icon={Unlink}
              label="Unlink"
              onClick={() => bench.edit("Unlink the panel", (editor) => detach(editor, panel))}
            />
          </div>
        )}
        <NumberField
          path={[...path, "grain"]}
          unit="°"
          usual={keys.grain ?? 0}
          help="From across the panel to the warp."
          isWhole
        />
        <VectorField
          path={[...path, "translate"]}
          label="Position"
          unit={pattern.units}
          usual={keys.translate ?? [0, 0, 0]}
        />
        <NumberField
          path={[...path, "wrap"]}
          label="Wrap radius"
          unit={pattern.units}
          usual={keys.wrap || "flat"}
          help="Bends the panel round a vertical axis."
        />
      </Section>
      <Section title="Look">
        <LookForm owner={path} inherited={keys.look ?? cloth.look} hasTexture />
      </Section>
      <Section title="Fabric">
        <FabricForm
          owner={path}
          inherited={keys.fabric ?? cloth.fabric}
          resolvedAt={keys.fabric ? path : ["cloth", pattern.cloth]}
        />
      </Section>
    </>
  );
}

function Measure({
  label,
  metres,
  onChange,
}: {
  label: string;
  metres: number;
  onChange: (metres: number) => void;
}) {
  return (
    <div class="field">
      <span class="label">
        {label} <span class="quiet">cm</span>
      </span>
      <TextBox
        label={label}
        value={(100 * metres).toFixed(1)}
        onCommit={attempt((text: string) => onChange(typedNumber(text) / 100))}
      />
    </div>
  );
}

export function EdgeForm({
  tailor: { bench },
  panel,
  loop,
  index,
}: Props & { loop: number; index: number }) {
  const edges = panel.loops[loop];
  const edge = edges[index];
  const length = lengthOf(edge.points);
  const bulge = (share: number, height: number): Point =>
    plus(
      between(edge.from, edge.to, share),
      scaled(turned(minus(edge.to, edge.from), -Math.PI / 2), height),
    );
  const shapes: Record<string, [Point[], number?]> = {
    Straight: [[]],
    Curve: [[bulge(0.5, 0.2)]],
    "Double curve": [[bulge(0.33, 0.2), bulge(0.67, -0.2)]],
    Arc: [[], 40],
  };
  const reshape = (name: string) =>
    bench.edit("Shape the edge", (editor) => shapeEdge(editor, panel, edge, ...shapes[name]));
  const resize = (wanted: number) => {
    if (!(wanted > 0)) throw new Error("Give a length above 0.");
    bench.edit("Change the length", (editor) =>
      setLength(editor, panel, edge, edges[(index + 1) % edges.length], wanted / length),
    );
  };
  return (
    <Section title={`Edge ${edge.name} of ${panel.name}`}>
      <Measure label="Length" metres={length} onChange={resize} />
      <div class="field">
        <span class="label">Shape</span>
        <Select
          label="Shape"
          value={Object.keys(shapes)[edge.degrees ? 3 : edge.controls.length]}
          choices={Object.keys(shapes).map((name) => [name])}
          onChange={reshape}
        />
      </div>
      <p class="quiet">Drag its middle to curve it. Double-click it to add a corner.</p>
    </Section>
  );
}

export function CornerForm({
  tailor: { bench },
  panel,
  loop,
  index,
}: Props & { loop: number; index: number }) {
  const edge = panel.loops[loop][index];
  const move = (axis: number, value: number) =>
    bench.edit("Move a corner", (editor) =>
      moveCorner(editor, panel, edge, edge.from.with(axis, value) as Point),
    );
  return (
    <Section title={`Corner of ${panel.name}`}>
      {["Across", "Up"].map((label, axis) => (
        <Measure
          key={label}
          label={label}
          metres={edge.from[axis]}
          onChange={(value) => move(axis, value)}
        />
      ))}
    </Section>
  );
}

export function DartForm({ panel, index }: { panel: Panel; index: number }) {
  const path = [...panel.pathOf("dart"), index];
  return (
    <Section title={`Dart of ${panel.name}`}>
      {["width", "length"].map((key) => (
        <NumberField key={key} path={[...path, key]} unit={panel.pattern.units} isNeeded />
      ))}
      <NumberField
        path={[...path, "at"]}
        label="Place"
        usual={0.5}
        help="The share of the way along its edge."
      />
    </Section>
  );
}

export function SeamForm({ tailor, table }: { tailor: Tailor; table: number }) {
  const seam = tailor.flat.value?.seams.find((each) => each.table === table);
  const pattern = tailor.pattern.value;
  if (!seam || !pattern) return <Section title={`Seam ${table + 1}`}>{null}</Section>;
  const mismatch = mismatchOf(seam);
  const reverse = () =>
    tailor.bench.edit("Reverse the seam", (editor) =>
      editor.set([...pattern.path, "seam", table, "ends"], seam.isReversed ? "same" : "opposite"),
    );
  return (
    <Section title={`Seam ${table + 1}`}>
      <table class="values">
        <tbody>
          {seam.sides.map((side, k) => (
            <tr key={k}>
              <th>{pattern.panels[side.panel].name}</th>
              <td>{centimetres(side.length)}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <p class={mismatch ? "doubt" : "quiet"}>
        {mismatch
          ? `The sides differ by ${centimetres(mismatch)}, so the longer one will gather.`
          : "The sides match."}
      </p>
      <p class="quiet">The ends that the arrows point to are sewn together.</p>
      <Button icon={ArrowLeftRight} label="Reverse" onClick={reverse} />
    </Section>
  );
}
