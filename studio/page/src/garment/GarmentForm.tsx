import { Download, FileInput, Trash2 } from "lucide-preact";
import { listOf, textOf } from "../document/tree";
import { stemOf } from "../document/file-paths";
import { NumberField } from "../scene/fields";
import { FabricForm, LookForm } from "../scene/forms";
import { appendObject } from "../scene/objects";
import { Button, Section, Select } from "../ui/controls";
import { pickFile } from "../ui/FilePicker";
import { download } from "../ui/input";
import { attempt } from "../ui/notices";
import { importPattern } from "./ImportPattern";
import { CornerForm, DartForm, EdgeForm, PanelForm, SeamForm } from "./PartForms";
import { patternSvg } from "./svg";
import type { Tailor } from "./tailor";

function Alterations({ tailor }: { tailor: Tailor }) {
  const { bench } = tailor;
  const path = tailor.pattern.value?.path ?? [];
  const edits = bench.doc.scene.value.tables([...path, "edit"]).length;
  return (
    <>
      {bench.doc.scene.value.tables([...path, "cut"]).map((cut, k) => (
        <Button
          key={k}
          icon={Trash2}
          label={`Remove cut ${k + 1}, in ${textOf(cut.panel)}`}
          onClick={() =>
            bench.edit("Remove the cut", (editor) =>
              editor.removeWhere([...path, "cut"], (_, each) => each === k),
            )
          }
        />
      ))}
      {edits > 0 && (
        <Button
          icon={Trash2}
          label={`Remove the edits of triangles (${edits})`}
          onClick={() =>
            bench.edit("Remove the edits", (editor) => editor.remove([...path, "edit"]))
          }
        />
      )}
    </>
  );
}

function WholeForm({ tailor }: { tailor: Tailor }) {
  const { bench } = tailor;
  const [cloth, flat] = [tailor.cloth.value, tailor.flat.value];
  const nameOf = (k: number) =>
    textOf(bench.doc.scene.value.get(["cloth", k, "name"]), `cloth ${k + 1}`);
  const choices = [
    ...tailor.garments.value.map((k) => [String(k), nameOf(k)]),
    ["", "A new garment"],
  ];
  const read = attempt(async () => {
    const path = await pickFile("Import a pattern", { kinds: [".json", ".dxf"], action: "Import" });
    const pattern = path === undefined ? undefined : await importPattern(path);
    if (path !== undefined && pattern)
      tailor.wanted.value = bench.edit("Import a pattern", (editor) =>
        appendObject(editor, "cloth", { name: stemOf(path), edge_length: 0.03, pattern }),
      );
  });
  const write = () =>
    flat &&
    cloth !== undefined &&
    download(
      `${nameOf(cloth)}.svg`,
      new Blob([patternSvg(flat.panels)], { type: "image/svg+xml" }),
    );
  return (
    <>
      <Section title="Garment">
        <Select
          label="Garment"
          value={String(cloth ?? "")}
          choices={choices}
          onChange={(value) => (tailor.wanted.value = value === "" ? undefined : Number(value))}
        />
        {cloth !== undefined && (
          <NumberField
            path={["cloth", cloth, "edge_length"]}
            label="Triangle size"
            unit="m"
            usual={0.02}
          />
        )}
        <div class="row">
          <Button
            icon={FileInput}
            label="Import"
            hint="Reads a pattern from GarmentCode or DXF-AAMA"
            onClick={read}
          />
          <Button
            icon={Download}
            label="Export SVG"
            hint="Saves the panels at true scale"
            disabled={!flat}
            onClick={write}
          />
        </div>
        {cloth !== undefined && <Alterations tailor={tailor} />}
      </Section>
      {cloth !== undefined && (
        <>
          <Section title="Look">
            <LookForm owner={["cloth", cloth]} hasTexture />
          </Section>
          <Section title="Fabric">
            <FabricForm owner={["cloth", cloth]} />
          </Section>
        </>
      )}
    </>
  );
}

/** Returns nothing if the selected part is gone, as it may be after an undo. */
function formOf(tailor: Tailor) {
  const { panel } = tailor;
  const [part, path] = [tailor.part.value, tailor.pattern.value?.path ?? []];
  if (part?.kind === "seam")
    return (
      tailor.bench.doc.scene.value.tables([...path, "seam"])[part.table] && (
        <SeamForm tailor={tailor} table={part.table} />
      )
    );
  if (!part || !panel) return undefined;
  if (part.kind === "panel") return <PanelForm tailor={tailor} panel={panel} />;
  if (part.kind === "dart")
    return listOf(panel.keys.dart)[part.index] && <DartForm panel={panel} index={part.index} />;
  const Form = part.kind === "edge" ? EdgeForm : CornerForm;
  return (
    panel.loops[part.loop]?.[part.index] && (
      <Form tailor={tailor} panel={panel} loop={part.loop} index={part.index} />
    )
  );
}

/** The form of the part that is selected, or else of the whole garment. */
export function GarmentForm({ tailor }: { tailor: Tailor }) {
  const form = formOf(tailor);
  const part = tailor.part.value;
  const noun = part?.kind === "edge" && part.loop > 0 ? "hole" : part?.kind;
  return (
    <aside class="side right" key={JSON.stringify([part, tailor.cloth.value])}>
      {form || <WholeForm tailor={tailor} />}
      {form && (
        <div class="section">
          <Button
            icon={Trash2}
            label={`Remove the ${noun}`}
            keys="Delete"
            onClick={() => tailor.removePart()}
          />
        </div>
      )}
    </aside>
  );
}
