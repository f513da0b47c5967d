import { Scissors, Trash2 } from "lucide-preact";
import type { Editor } from "../document/editor";
import { numberOf, textOf, type Path } from "../document/tree";
import type { Data, Table } from "../server/protocol";
import { Button, Section } from "../ui/controls";
import { ChoiceField, FileField, FlagField, NumberField, TextField, VectorField } from "./fields";
import { FabricForm, LookForm, PluginForm, WorldForm } from "./forms";
import { removeChosen } from "./objects";
import { useBench } from "./workbench";

function SceneForm() {
  return (
    <>
      <Section title="Time">
        <NumberField path={["time", "duration"]} unit="s" isNeeded />
        <NumberField path={["time", "step"]} unit="s" />
        <NumberField path={["time", "frame_rate"]} unit="Hz" isWhole />
      </Section>
      <Section title="World">
        <WorldForm />
      </Section>
      <Section title="Integrator" isShut>
        <PluginForm table={[]} kind="integrator" />
      </Section>
      <Section title="Collision" isShut>
        <NumberField
          path={["collision", "friction"]}
          help="Coulomb's coefficient, for objects without their own."
        />
        <FlagField path={["collision", "untangle"]} label="Repair a start that intersects" />
        {["response", "detector", "ccd"].map((kind) => (
          <PluginForm key={kind} table={["collision"]} kind={kind} />
        ))}
      </Section>
    </>
  );
}

function ShapeForm({ path, table }: { path: Path; table: Table }) {
  const at = (...keys: string[]) => ({ path: [...path, ...keys], isNeeded: true });
  const isFile =
    "mesh" in table || "sequence" in table || ("rig" in table && textOf(table.rig).includes("."));
  return (
    <>
      {"grid" in table && <VectorField {...at("grid", "size")} unit="m" axes={["x", "y"]} />}
      {"revolve" in table &&
        ["from", "to"].map((end) => (
          <VectorField
            key={end}
            {...at("revolve", end)}
            label={`Radius and height, ${end}`}
            unit="m"
            axes={["r", "z"]}
          />
        ))}
      {["grid", "revolve"].map(
        (key) =>
          key in table && <VectorField key={key} {...at(key, "vertices")} axes={["x", "y"]} />,
      )}
      {"capsule" in table &&
        ["from", "to"].map((end) => <VectorField key={end} {...at("capsule", end)} unit="m" />)}
      {["sphere", "capsule"].map(
        (key) => key in table && <NumberField key={key} {...at(key, "radius")} unit="m" />,
      )}
      {"plane" in table && <VectorField {...at("plane", "normal")} />}
      {"pattern" in table && (
        <NumberField path={[...path, "edge_length"]} label="Triangle size" unit="m" />
      )}
      {isFile && (
        <ChoiceField
          path={[...path, "units"]}
          choices={["m", "dm", "cm", "mm", "in"].map((unit) => [unit])}
        />
      )}
      {isFile && <ChoiceField path={[...path, "up"]} label="Up axis" choices={[["z"], ["y"]]} />}
      {"rig" in table && <BodyForm path={path} />}
      <VectorField path={[...path, "translate"]} label="Position" unit="m" />
    </>
  );
}

function BodyForm({ path }: { path: Path }) {
  return (
    <>
      <FileField
        path={[...path, "clip"]}
        label="Motion"
        kinds={[".bvh", ".npz"]}
        help="By default, the body's own."
      />
      <NumberField path={[...path, "clip_speed"]} label="Speed" />
      <NumberField
        path={[...path, "lead_in"]}
        unit="s"
        help="The body eases from its standing pose into the motion."
      />
      <FlagField path={[...path, "yields"]} label="Yields to pinched cloth" />
    </>
  );
}

function PinForm({ path }: { path: Path }) {
  const bench = useBench();
  const bodies = bench.doc.scene.value
    .tables(["obstacle"])
    .map((_, k) => [textOf(bench.resolved(["obstacle", k, "name"]))]);
  if (bench.isPosed.value)
    return (
      <p class="quiet">Drag the pin to pose the cloth. That sets a key at the present time.</p>
    );
  return (
    <>
      <p class="quiet">Drag the pin to move it over the cloth.</p>
      <ChoiceField
        path={[...path, "follow"]}
        label="Rides on"
        usual=""
        choices={[["", "Nothing"], ...bodies]}
        write={(editor, name) => editor.set([...path, "follow"], name || undefined)}
      />
      <NumberField path={[...path, "until"]} label="Lets go at" unit="s" usual="never" />
      <NumberField path={[...path, "stiffness"]} unit="N/m" usual="rigid" />
    </>
  );
}

/** Pins and hair name the obstacle that they follow. */
function rename(editor: Editor, path: Path, old: string, name: Data | undefined): void {
  editor.set([...path, "name"], name);
  for (const kind of path[0] === "obstacle" ? ["cloth", "hair"] : [])
    editor.tables([kind]).forEach((table, k) => {
      if (table.on === old) editor.set([kind, k, "on"], name);
      editor
        .tables([kind, k, "pin"])
        .forEach((pin, j) => pin.follow === old && editor.set([kind, k, "pin", j, "follow"], name));
    });
}

function ObjectForm({ path, table }: { path: Path; table: Table }) {
  const bench = useBench();
  const isCloth = path[0] === "cloth";
  const name = textOf(table.name, textOf(bench.resolved([...path, "name"])));
  const canBeFree = ["sphere", "capsule", "mesh"].some((key) => key in table) && !isCloth;
  return (
    <>
      <Section title="Shape">
        <TextField
          path={[...path, "name"]}
          isNeeded
          write={(editor, value) => rename(editor, path, name, value)}
        />
        <ShapeForm path={path} table={table} />
        <NumberField
          path={[...path, "friction"]}
          usual={numberOf(bench.resolved(["collision", "friction"]), 0.3)}
        />
        {canBeFree && (
          <NumberField
            path={[...path, "mass"]}
            unit="kg"
            usual="fixed"
            help="With a mass, the cloth and gravity move it."
          />
        )}
        {"pattern" in table && (
          <Button
            icon={Scissors}
            label="Edit the pattern"
            onClick={() => (bench.mode.value = "garment")}
          />
        )}
      </Section>
      {isCloth && (
        <Section title="Fabric">
          <FabricForm owner={path} />
        </Section>
      )}
      <Section title="Look">
        <LookForm owner={path} hasTexture={isCloth} />
      </Section>
      {isCloth && (
        <Section title="Methods" isShut>
          {["membrane", "bending"].map((kind) => (
            <PluginForm key={kind} table={path} kind={kind} />
          ))}
        </Section>
      )}
    </>
  );
}

/** The form of whatever is selected, or else of the scene. */
export function Inspector() {
  const bench = useBench();
  const chosen = bench.chosen.value;
  const table = chosen && bench.doc.scene.value.tables([chosen.kind])[chosen.index];
  if (!chosen || !table)
    return (
      <aside class="side right" key="scene">
        <SceneForm />
      </aside>
    );
  const path = [chosen.kind, chosen.index];
  return (
    <aside class="side right" key={JSON.stringify(chosen)}>
      {chosen.pin === undefined ? (
        <ObjectForm path={path} table={table} />
      ) : (
        <Section title={`Pin ${chosen.pin + 1}`}>
          <PinForm path={[...path, "pin", chosen.pin]} />
        </Section>
      )}
      <div class="section">
        <Button icon={Trash2} label="Remove" keys="Delete" onClick={() => removeChosen(bench)} />
      </div>
    </aside>
  );
}
