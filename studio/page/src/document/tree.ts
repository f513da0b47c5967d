import type { Data, Table } from "../server/protocol";

/** Keys and list indices, from the root of a file. */
export type Path = (string | number)[];

export function isTable(value: Data | undefined): value is Table {
  return typeof value === "object" && !Array.isArray(value);
}

/** weft takes a lone table or a lone value for a list of one. */
export function listOf(value: Data | undefined): Data[] {
  return value === undefined ? [] : Array.isArray(value) ? value : [value];
}

/** Keeps the places in the list, by giving an empty table for anything else. */
export function tablesOf(value: Data | undefined): Table[] {
  return listOf(value).map((item) => (isTable(item) ? item : {}));
}

export function numbersOf(value: Data | undefined, usual: number[]): number[] {
  const items = listOf(value);
  return usual.map((fallback, k) => numberOf(items[k], fallback));
}

export function numberOf(value: Data | undefined, usual: number): number {
  return typeof value === "number" ? value : usual;
}

export function textOf(value: Data | undefined, usual = ""): string {
  return typeof value === "string" ? value : usual;
}

/** A word in place of a table, as in `fabric = "silk"`, is short for this key of it. */
export function shortKey(table: string | number | undefined): string {
  return table === "fabric" ? "preset" : "type";
}

export function valueAt(root: Data | undefined, path: Path): Data | undefined {
  return path.reduce<Data | undefined>((value, step, k) => {
    if (typeof step === "number") return listOf(value)[step];
    if (typeof value === "string") return step === shortKey(path[k - 1]) ? value : undefined;
    return isTable(value) && Object.hasOwn(value, step) ? value[step] : undefined;
  }, root);
}

export function startsWith(path: Path, start: Path): boolean {
  return start.length <= path.length && start.every((step, k) => step === path[k]);
}

export function withLowerKeys(value: Data): Data {
  if (Array.isArray(value)) return value.map(withLowerKeys);
  if (!isTable(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key.toLowerCase(), withLowerKeys(item ?? "")]),
  );
}

/** Returns the first of `name`, `name-2` and so on that is not taken, in any letter case. */
export function freeName(name: string, taken: string[]): string {
  const used = new Set(taken.map((each) => each.toLowerCase()));
  let free = name;
  for (let k = 2; used.has(free.toLowerCase()); ++k) free = `${name}-${k}`;
  return free;
}

/** Rounds to a number of decimals, so that files stay readable. */
export function rounded(value: number, decimals = 4): number {
  return Number(value.toFixed(decimals)) + 0;
}
