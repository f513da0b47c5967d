import { useSignal } from "@preact/signals";
import { baseName, extensionOf } from "../document/file-paths";
import { isTable, rounded } from "../document/tree";
import { ask, call, messageOf } from "../server/api";
import type { Data, Table } from "../server/protocol";
import { Button, Select } from "../ui/controls";
import { showDialog } from "../ui/dialogs";
import { centimetres } from "../ui/numbers";
import { patternOf, readDxf, type Marker } from "./dxf";
import { metresPer } from "./pattern";
import { boundsOf, minus } from "./plane";

/** Programs differ in what they mean by metric, so the user sees the sizes before they are taken. */
function DxfOptions({ marker, answer }: { marker: Marker; answer: (pattern: Table) => void }) {
  const sizes = [...new Set(marker.pieces.map((piece) => piece.size))];
  const size = useSignal(sizes.find((each) => each === marker.sampleSize) ?? sizes[0]);
  const units = useSignal(marker.units ?? "mm");
  const pieces = marker.pieces.filter((piece) => piece.size === size.value);
  const unit = metresPer[units.value];
  return (
    <>
      <p>
        {marker.units
          ? "Check that these sizes are right."
          : "The file does not state its unit. Choose the one that makes these sizes right."}
      </p>
      <div class="files">
        <table class="values">
          <tbody>
            {pieces.map(({ name, loops }, k) => {
              const { low, high } = boundsOf(loops[0]);
              return (
                <tr key={k}>
                  <th>{name}</th>
                  <td>
                    {minus(high, low)
                      .map((side) => centimetres(unit * side))
                      .join(" × ")}
                  </td>
                </tr>
              );
            })}
          </tbody>
        </table>
      </div>
      <p class="quiet">
        DXF has no seams, and no places on the body. The panels will stand in a row, for you to
        place and seam.
      </p>
      <footer>
        {sizes.length > 1 && (
          <Select
            label="Size"
            value={size.value}
            choices={sizes.map((each) => [each, `Size ${each}`])}
            onChange={(each) => (size.value = each)}
          />
        )}
        <Select
          label="Unit of the file"
          value={units.value}
          choices={[
            ["mm", "Millimetres"],
            ["cm", "Centimetres"],
            ["in", "Inches"],
          ]}
          onChange={(each) => (units.value = each)}
        />
        <Button label="Import" isPrimary onClick={() => answer(patternOf(pieces, unit))} />
      </footer>
    </>
  );
}

function tidied(value: Data): Data {
  if (typeof value === "number") return rounded(value, 6);
  if (Array.isArray(value)) return value.map(tidied);
  return isTable(value)
    ? Object.fromEntries(Object.entries(value).map(([key, item]) => [key, tidied(item ?? "")]))
    : value;
}

/** Reads a GarmentCode or a DXF file as one of weft's patterns. It gives nothing if the user cancels. */
export async function importPattern(path: string): Promise<Data | undefined> {
  if (extensionOf(path) === ".json")
    return tidied((await ask<{ pattern: Table }>("garment-code", { path })).pattern);
  const text = await call<string>("text", { path });
  let marker: Marker;
  try {
    marker = readDxf(text);
  } catch (error) {
    throw new Error(`${path}: ${messageOf(error)}`);
  }
  return showDialog<Table>(`Import ${baseName(path)}`, (answer) => (
    <DxfOptions marker={marker} answer={answer} />
  ));
}
