/** The editor of TOML text, against the same edits made to plain data. These need no browser. */
import { expect, test } from "@playwright/test";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { parse } from "../../studio/page/src/document/editor";
import { insertItem, removeValue, setValue } from "../../studio/page/src/document/toml-edit";
import { isTable, valueAt, type Path } from "../../studio/page/src/document/tree";
import type { Data, Table } from "../../studio/page/src/server/protocol";
import { typedNumber } from "../../studio/page/src/ui/numbers";
import { root } from "./studio";

const odd = `Time.Duration = 1 # dotted
"world" . wind = [ 1,2 , 3, ]
[[Cloth]]
grid.size = [1, 1]
pin = [ # the first
  { vertices = [0] }, # a, b
  # between
  { vertices = [1], motion.keys = [] } # the last
]
[[obstacle]]
[[Cloth.pattern.panel]]
name = '''x # y'''
[Cloth.look]
  color = "#ffffff"`;

function pathsIn(value: Data | undefined, path: Path = []): Path[] {
  const steps = Array.isArray(value) ? [...value.keys()] : isTable(value) ? Object.keys(value) : [];
  return steps.flatMap((step) => [
    [...path, step],
    ...pathsIn((value as Table)[step], [...path, step]),
  ]);
}

/** A table or a list that has lost its last dotted key or section is gone, which means the same. */
function pruned(value: Data): Data {
  if (Array.isArray(value)) return value.map(pruned);
  if (!isTable(value)) return value;
  return Object.fromEntries(
    Object.entries(value)
      .map(([key, item]) => [key, pruned(item!)])
      .filter(([, item]) => !["{}", "[]"].includes(JSON.stringify(item))),
  );
}

test("random edits of every scene give the data that they should", () => {
  let seed = 1;
  const pick = <T>(list: T[]) => list[(seed = (seed * 48271) % 2147483647) % list.length];
  const values: Data[] = [1e-7, 'a "b"\n\\', true, [1, 2.5], { on: [{ x: 1 }] }];
  const files = execFileSync("git", ["ls-files", "configs/*.toml"], { cwd: root })
    .toString()
    .trim()
    .split("\n");
  const texts = [
    ...files.map((file) => fs.readFileSync(`${root}/${file}`, "utf8")),
    ...Array(40).fill(odd),
    ...Array(10).fill(odd.replaceAll("\n", "\r\n")),
  ];
  for (let text of texts)
    for (let round = 0; round < 12 && pathsIn(parse(text)).length > 0; ++round) {
      const data = structuredClone(parse(text));
      const path = pick(pathsIn(data));
      const [last, old] = [path.at(-1)!, valueAt(data, path)];
      const parent = valueAt(data, path.slice(0, -1)) as Table & Data[];
      const kind = pick(["set", "remove", "add", "add"]);
      const before = text;
      if (kind === "remove") {
        text = removeValue(text, path);
        if (typeof last === "number") parent.splice(last, 1);
        else delete parent[last];
      } else if (kind === "add" && Array.isArray(old)) {
        const [index, item] = [
          pick([0, old.length]),
          isTable(old[0]) ? { x: round } : pick(values),
        ];
        text = insertItem(text, path, index, item);
        old.splice(index, 0, item);
      } else if (kind === "add" && isTable(old)) {
        const [key, value] = [`key ${round}`, pick(values)];
        text = setValue(text, [...path, key, "inner"], value);
        old[key] = { inner: value };
      } else {
        text = setValue(
          text,
          path,
          (parent[last] = typeof last === "number" && isTable(old) ? { y: 1 } : pick(values)),
        );
      }
      const story = `${kind} ${path.join(".")}\n${before}\n----\n${text}`;
      expect(() => parse(text), story).not.toThrow();
      expect(pruned(parse(text)), story).toEqual(pruned(data));
      if (before.includes("\r\n") && text.includes("\n"))
        expect(text, story).not.toMatch(/[^\r]\n/);
      if (kind === "add" && typeof old === "object")
        expect(text.match(/# .*/g), story).toEqual(before.match(/# .*/g));
    }
});

test("short forms and lone tables grow when they must", () => {
  expect(setValue('[cloth]\nfabric = "silk" # soft\n', ["cloth", 0, "fabric", "gsm"], 40)).toBe(
    '[cloth]\nfabric = { preset = "silk", gsm = 40 } # soft\n',
  );
  expect(insertItem("[Cloth]\nrefine = 1\n[Cloth.look]\n", ["cloth"], 1, { refine: 2 })).toBe(
    "[[Cloth]]\nrefine = 1\n[Cloth.look]\n\n[[Cloth]]\nrefine = 2\n",
  );
  expect(insertItem("dart = { at = 1 }", ["dart"], 1, { at: 2 })).toBe(
    "dart = [{ at = 1 }, { at = 2 }]",
  );
  expect(removeValue("a = [\n  1, # one\n  2, # two\n]\n", ["a", 0])).toBe(
    "a = [\n  2, # two\n]\n",
  );
});

test("numbers are read as people type them, unless they are ambiguous", () => {
  expect(["0,25", " −1.5E3", ".5", "1 000", "0,125"].map(typedNumber)).toEqual([
    0.25, -1500, 0.5, 1000, 0.125,
  ]);
  for (const text of ["1,000", "3 cm", "", "1e999", "0x10"])
    expect(() => typedNumber(text)).toThrow();
});
