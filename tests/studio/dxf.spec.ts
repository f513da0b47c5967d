/** The reader of DXF-AAMA. These need no browser. */
import { expect, test } from "@playwright/test";
import fs from "node:fs";
import { Editor } from "../../studio/page/src/document/editor";
import { patternOf, readDxf } from "../../studio/page/src/garment/dxf";
import { Pattern } from "../../studio/page/src/garment/pattern";
import { lengthOf, signedArea } from "../../studio/page/src/garment/plane";
import { root } from "./studio";

const sample = fs.readFileSync(`${root}/tests/studio/pieces.dxf`, "utf8");

test("pieces keep their size, their curves, their holes and their grain", () => {
  const marker = readDxf(sample);
  expect(marker.units).toBe("mm");
  const editor = new Editor("", { "": "" });
  editor.append(["cloth"], { pattern: patternOf(marker.pieces, 0.001) });
  const [skirt, yoke] = new Pattern(editor, 0).panels;
  // The first is given as one half of a trapezium, beside its fold.
  expect(skirt.loops[0]).toHaveLength(4);
  expect(Math.abs(signedArea(skirt.outline))).toBeCloseTo(0.25, 6);
  expect(skirt.keys.grain).toBe(90);
  // The second is half a disc with a radius of 15 cm, inside its seam allowance.
  const lengths = ["a", "b"].map((name) =>
    yoke.loops[0]
      .filter((edge) => edge.name === name)
      .reduce((sum, edge) => sum + lengthOf(edge.points), 0),
  );
  expect(Math.min(...lengths)).toBeCloseTo(0.3, 4);
  expect(Math.max(...lengths)).toBeCloseTo(0.15 * Math.PI, 3);
  expect(yoke.loops).toHaveLength(2);
});

test("a file reads alike as other programs save it, and a broken one is named", () => {
  for (const text of [
    sample.replaceAll("\n", "\r\n"),
    `\n${sample}\n\n`,
    sample.replace("Units: METRIC", "UNITS :metric"),
    sample.replace(/^(\d+)\n(.*)\n/gm, "  $1\n$2\n"),
  ])
    expect(readDxf(text)).toEqual(readDxf(sample));
  expect(() => readDxf(sample.slice(0, 900))).toThrow(/not a whole DXF file/);
  expect(() => readDxf("AutoCAD Binary DXF\r\n")).toThrow(/save it as ASCII/);
  expect(() => readDxf("0\nSECTION\n2\nENTITIES\n0\nENDSEC\n0\nEOF\n")).toThrow(/layer 1/);
});
