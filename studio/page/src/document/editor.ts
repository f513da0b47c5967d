import type { Data, Table } from "../server/protocol";
import { extensionOf, folderOf, joined } from "./file-paths";
import { insertItem, removeValue, setValue } from "./toml-edit";
import { TomlSource } from "./toml-source";
import { listOf, tablesOf, valueAt, withLowerKeys, type Path } from "./tree";

/** The texts of a scene and of its patterns, by path. */
export type Files = Record<string, string>;

const parsed = new Map<string, Table>();

/** Parses TOML, with its keys in lower case. The result is shared, and must not be changed. */
export function parse(text: string): Table {
  const data = parsed.get(text) ?? (withLowerKeys(new TomlSource(text).data) as Table);
  if (parsed.size > 16) parsed.clear();
  parsed.set(text, data);
  return data;
}

/** Returns the TOML file that holds a cloth's pattern, if one does. */
export function patternFile(scenePath: string, cloth: Table | undefined): string | undefined {
  const name = cloth?.pattern;
  return typeof name === "string" && extensionOf(name) === ".toml"
    ? joined(folderOf(scenePath), name)
    : undefined;
}

/** Reads and changes a scene as one tree, in which each pattern stands in place of its file's name. */
export class Editor {
  constructor(
    private readonly scenePath: string,
    public files: Files,
  ) {}

  get(path: Path): Data | undefined {
    const [file, inner] = this.route(path);
    return valueAt(parse(this.files[file]), inner);
  }

  tables(path: Path): Table[] {
    return tablesOf(this.get(path));
  }

  /** Returns the file that holds a path, which other files are named relative to. */
  fileOf(path: Path): string {
    return this.route(path)[0];
  }

  set(path: Path, value: Data | undefined): void {
    if (value === undefined) return this.remove(path);
    const old = this.get(path);
    if (JSON.stringify(old) === JSON.stringify(value)) return;
    this.change(path, (text, inner) => setValue(text, inner, value));
  }

  remove(path: Path): void {
    this.change(path, removeValue);
  }

  insert(path: Path, index: number, item: Data): void {
    this.change(path, (text, inner) => insertItem(text, inner, index, item));
  }

  /** Returns the new item's index. */
  append(path: Path, item: Data): number {
    const index = listOf(this.get(path)).length;
    this.insert(path, index, item);
    return index;
  }

  /** Removes the tables of a list that meet a test, and the list if none is left. */
  removeWhere(path: Path, isUnwanted: (table: Table, index: number) => boolean): void {
    const tables = this.tables(path);
    const unwanted = [...tables.keys()].filter((k) => isUnwanted(tables[k], k));
    if (unwanted.length === tables.length) return this.remove(path);
    for (const k of unwanted.reverse()) this.remove([...path, k]);
  }

  /** Replaces the name of a pattern's file, and not what that file holds. */
  setPattern(cloth: number, pattern: Data): void {
    const text = removeValue(this.files[this.scenePath], ["cloth", cloth, "pattern"]);
    this.files = {
      ...this.files,
      [this.scenePath]: setValue(text, ["cloth", cloth, "pattern"], pattern),
    };
  }

  private change(path: Path, edit: (text: string, inner: Path) => string): void {
    const [file, inner] = this.route(path);
    const text = edit(this.files[file], inner);
    parse(text);
    this.files = { ...this.files, [file]: text };
  }

  private route(path: Path): [string, Path] {
    if (path[0] === "cloth" && path[2] === "pattern") {
      const cloth = tablesOf(parse(this.files[this.scenePath]).cloth)[Number(path[1])];
      const file = patternFile(this.scenePath, cloth);
      if (file !== undefined && file in this.files) return [file, path.slice(3)];
    }
    return [this.scenePath, path];
  }
}
