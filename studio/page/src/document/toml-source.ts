import { getStaticTOMLValue, parseTOML, ParseError, type AST } from "toml-eslint-parser";
import type { Data, Table } from "../server/protocol";
import { isTable, startsWith, type Path } from "./tree";

/** A value as it is written, with the pair that it is in, unless it is an item of a list. */
export interface Written {
  path: Path;
  value: AST.TOMLContentNode;
  pair?: AST.TOMLKeyValue;
  /** Whether brackets or braces enclose it. */
  isInner: boolean;
}

/** A TOML text, with the place in it of everything that it defines. Throws on bad syntax. */
export class TomlSource {
  readonly data: Table;
  readonly values: Written[] = [];
  readonly sections: AST.TOMLTable[] = [];
  /** The pairs before the first header. */
  readonly rootPairs: AST.TOMLKeyValue[] = [];
  readonly tokens: AST.Token[];

  constructor(readonly text: string) {
    let program: AST.TOMLProgram;
    try {
      program = parseTOML(text, { tomlVersion: "1.0" });
    } catch (error) {
      if (error instanceof ParseError)
        throw new Error(`line ${error.lineNumber}: ${error.message}`);
      throw error;
    }
    this.data = getStaticTOMLValue(program) as Table;
    this.tokens = program.tokens;
    for (const node of program.body[0].body) {
      if (node.type === "TOMLKeyValue") {
        this.rootPairs.push(node);
        this.addPair([], node, false);
      } else {
        this.sections.push(node);
        for (const pair of node.body) this.addPair(node.resolvedKey, pair, false);
      }
    }
  }

  /**
   * Spells a path as the text does. Keys may have any letter case there, and a list of one table
   * may be that table alone. It also gives how many of the steps exist, and the last value on them.
   */
  locate(path: Path): { spelt: Path; depth: number; found: Data } {
    const spelt: Path = [];
    let found: Data = this.data;
    for (const [k, step] of path.entries()) {
      if (step === 0 && !Array.isArray(found)) continue;
      const key: string | number | undefined = isTable(found)
        ? Object.keys(found).find((each) => each.toLowerCase() === step)
        : step;
      const next: Data | undefined =
        typeof found === "object" && key !== undefined ? (found as Table)[key] : undefined;
      if (key === undefined || next === undefined)
        return { spelt: [...spelt, ...path.slice(k)], depth: spelt.length, found };
      spelt.push(key);
      found = next;
    }
    return { spelt, depth: spelt.length, found };
  }

  writtenAt(spelt: Path): Written | undefined {
    return this.values.find(({ path }) => path.length === spelt.length && startsWith(path, spelt));
  }

  sectionsUnder(spelt: Path): AST.TOMLTable[] {
    return this.sections.filter((section) => startsWith(section.resolvedKey, spelt));
  }

  sectionAt(spelt: Path): AST.TOMLTable | undefined {
    return this.sectionsUnder(spelt).find((each) => each.resolvedKey.length === spelt.length);
  }

  private addPair(parent: Path, pair: AST.TOMLKeyValue, isInner: boolean): void {
    const keys = pair.key.keys.map((key) => (key.type === "TOMLBare" ? key.name : key.value));
    this.add({ path: [...parent, ...keys], value: pair.value, pair, isInner });
  }

  private add(written: Written): void {
    const { path, value } = written;
    this.values.push(written);
    if (value.type === "TOMLInlineTable")
      for (const pair of value.body) this.addPair(path, pair, true);
    if (value.type === "TOMLArray")
      value.elements.forEach((item, k) =>
        this.add({ path: [...path, k], value: item, isInner: true }),
      );
  }
}
