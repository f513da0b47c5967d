/** Forms that are made from the server's catalogue, which is what `weft list` prints. */
import { site } from "../app/place";
import type { Editor } from "../document/editor";
import { isTable, numberOf, textOf, type Path } from "../document/tree";
import type { Data, Parameter } from "../server/protocol";
import { Section } from "../ui/controls";
import { labelOf } from "../ui/numbers";
import {
  ChoiceField,
  ColourField,
  FileField,
  FlagField,
  NumberField,
  VectorField,
  type FieldProps,
} from "./fields";
import { useBench } from "./workbench";

function ParameterField({
  table,
  parameter,
  ...more
}: { table: Path; parameter: Parameter } & Partial<FieldProps>) {
  const { name, unit, allowed, help, fallback, choices } = parameter;
  const props = {
    path: [...table, name],
    unit,
    help: allowed ? `${help} Allowed: ${allowed}.` : help,
    usual: fallback,
    ...more,
  };
  if (name in site.catalogue.plugins)
    return <PluginForm table={table} kind={name} usual={textOf(fallback)} />;
  if (choices) return <ChoiceField {...props} choices={choices.map((choice) => [choice])} />;
  if (typeof fallback === "boolean") return <FlagField {...props} />;
  if (Array.isArray(fallback)) return fallback.length === 3 ? <VectorField {...props} /> : null;
  return (
    <NumberField
      {...props}
      isWhole={unit === "" && Number.isInteger(fallback) && Number(fallback) > 1}
    />
  );
}

/** The choice of a plugin under the key that is named after its kind, and its parameters. */
export function PluginForm({ table, kind, usual }: { table: Path; kind: string; usual?: string }) {
  const bench = useBench();
  const path = [...table, kind];
  const plugins = site.catalogue.plugins[kind] ?? {};
  const fallback = textOf(bench.resolved([...path, "type"]), usual);
  const name = textOf(bench.doc.scene.value.get([...path, "type"]), fallback).toLowerCase();
  const plugin = Object.hasOwn(plugins, name) ? plugins[name] : undefined;
  return (
    <>
      <ChoiceField
        path={[...path, "type"]}
        label={kind === "ccd" ? "CCD" : labelOf(kind)}
        help={plugin?.summary}
        usual={fallback}
        choices={Object.entries(plugins).map(([each, { summary }]) => [each, each, summary])}
        write={(editor, type) =>
          editor.set(path, table.length === 0 && type !== undefined ? { type } : type)
        }
      />
      <div class="nested">
        {plugin?.parameters.map((parameter) => (
          <ParameterField key={name + parameter.name} table={path} parameter={parameter} />
        ))}
      </div>
    </>
  );
}

export function WorldForm() {
  return (
    <>
      {site.catalogue.world.map((parameter) => (
        <ParameterField key={parameter.name} table={["world"]} parameter={parameter} />
      ))}
    </>
  );
}

const synonyms = [
  ["density", "area_density", "gsm"],
  ["bending_young", "bending_length"],
  ["bending_young_weft", "bending_length_weft"],
];
const mainKeys = ["gsm", "thickness", "young", "bending_length", "strain_limit"];

/** A fabric that is not given is `inherited`, and its first change starts from that. */
export function FabricForm({
  owner,
  inherited = "cotton",
  resolvedAt = owner,
}: {
  owner: Path;
  inherited?: Data;
  resolvedAt?: Path;
}) {
  const bench = useBench();
  const path = [...owner, "fabric"];
  const given = bench.doc.scene.value.get(path);
  const resolved = (key: string) =>
    bench.resolved([...(given === undefined ? resolvedAt : owner), "fabric", key]);
  const perArea =
    numberOf(resolved("density"), NaN) * numberOf(resolved("thickness"), NaN) || undefined;
  const number = (key: string) => numberOf(resolved(key), NaN);
  const squeeze = 1 - (number("poisson") ** 2 * number("young_weft")) / number("young");
  const rigidity = (number("bending_young") * number("thickness") ** 3) / (12 * squeeze);
  const derived: Record<string, number | undefined> = {
    gsm: perArea && 1000 * perArea,
    area_density: perArea,
    bending_length: Math.cbrt(rigidity / (9.81 * (perArea ?? NaN))) || undefined,
  };
  const write = (key: string) => (editor: Editor, value?: Data) => {
    if (editor.get(path) === undefined) editor.set(path, inherited);
    editor.set([...path, key], value);
    for (const other of synonyms.find((same) => same.includes(key)) ?? [])
      if (other !== key && value !== undefined) editor.remove([...path, other]);
  };
  const rows = (isMain: boolean) =>
    site.catalogue.fabric
      .filter(({ name, allowed }) => allowed === "" && mainKeys.includes(name) === isMain)
      .map((parameter) => (
        <ParameterField
          key={parameter.name}
          table={path}
          parameter={parameter}
          label={parameter.name === "gsm" ? "Weight" : undefined}
          usual={resolved(parameter.name) ?? derived[parameter.name] ?? ""}
          write={write(parameter.name)}
        />
      ));
  return (
    <>
      <ChoiceField
        path={[...path, "preset"]}
        usual={given !== undefined ? "" : textOf(isTable(inherited) ? inherited.preset : inherited)}
        choices={site.catalogue.presets.map((name) => [name, labelOf(name)])}
        write={(editor, preset) => editor.set(path, preset)}
      />
      {rows(true)}
      <Section title="More of the fabric" isShut>
        {rows(false)}
      </Section>
    </>
  );
}

/** A look that is not given is `inherited`, and its first change starts from that. */
export function LookForm({
  owner,
  inherited,
  hasTexture,
}: {
  owner: Path;
  inherited?: Data;
  hasTexture?: boolean;
}) {
  const scene = useBench().doc.scene.value;
  const path = [...owner, "look"];
  const field = (key: string, usual?: Data): FieldProps => ({
    path: [...path, key],
    usual:
      (isTable(inherited) && scene.get(path) === undefined ? inherited[key] : undefined) ?? usual,
    write: (editor, value) => {
      // A picture's name holds only in the file that has it.
      if (editor.get(path) === undefined && isTable(inherited))
        editor.set(path, { ...inherited, texture: undefined, normals: undefined });
      editor.set([...path, key], value);
      if (JSON.stringify(editor.get(path)) === "{}") editor.remove(path);
    },
  });
  return (
    <>
      <ColourField {...field("color")} label="Colour" />
      {hasTexture && <FileField {...field("texture")} kinds={[".png", ".jpg", ".jpeg"]} />}
      {scene.get([...path, "texture"]) !== undefined && (
        <NumberField
          {...field("size", 1)}
          label="Tile"
          help="The side of one tile. On a panel it is in metres."
        />
      )}
      <NumberField {...field("opacity", 1)} />
    </>
  );
}
