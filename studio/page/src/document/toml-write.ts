import type { Data, Table } from "../server/protocol";
import { isTable, tablesOf, type Path } from "./tree";

/** These read best as `[[sections]]` of their own. */
export const sectionLists = ["cloth", "obstacle", "hair", "panel", "seam", "cut", "edit", "pin"];

function quoted(text: string): string {
  return JSON.stringify(text).replaceAll("\x7f", "\\u007f");
}

/** Writes the keys of a path, with dots between them. Indices are left out, as in a header. */
export function dotted(path: Path): string {
  return path
    .filter((step) => typeof step === "string")
    .map((key) => (/^[\w-]+$/.test(key) ? key : quoted(key)))
    .join(".");
}

function entriesOf(table: Table): [string, Data][] {
  return Object.entries(table).filter((entry): entry is [string, Data] => entry[1] !== undefined);
}

/** A long list of tables gets a line for each, if it `mayBreak`. */
export function inline(value: Data, mayBreak = false): string {
  if (typeof value === "string") return quoted(value);
  if (typeof value === "number" && Math.abs(value) >= 1e15) return value.toExponential();
  if (typeof value !== "object") return String(value);
  if (isTable(value)) {
    const pairs = entriesOf(value).map(([key, item]) => `${dotted([key])} = ${inline(item)}`);
    return pairs.length > 0 ? `{ ${pairs.join(", ")} }` : "{}";
  }
  const items = value.map((item) => inline(item));
  const line = `[${items.join(", ")}]`;
  return mayBreak && line.length > 80 && typeof value[0] === "object"
    ? `[\n${items.map((item) => `  ${item},\n`).join("")}]`
    : line;
}

/** Writes a table with its header, and then any pattern or lists that get sections of their own. */
export function section(path: Path, table: Table, isListed: boolean): string {
  const lines = [isListed ? `[[${dotted(path)}]]` : `[${dotted(path)}]`];
  const later: string[] = [];
  for (const [key, value] of entriesOf(table)) {
    if (key === "pattern" && isTable(value)) later.push(section([...path, key], value, false));
    else if (sectionLists.includes(key) && Array.isArray(value))
      later.push(...tablesOf(value).map((item) => section([...path, key], item, true)));
    else lines.push(`${dotted([key])} = ${inline(value, true)}`);
  }
  return [lines.join("\n"), ...later].join("\n\n");
}
