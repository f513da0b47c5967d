/**
 * Changes to a TOML text that leave all the rest of it as it was typed, comments included. Each
 * takes a path in lower case, and returns the new text.
 */
import type { AST } from "toml-eslint-parser";
import type { Data } from "../server/protocol";
import { TomlSource, type Written } from "./toml-source";
import { dotted, inline, section, sectionLists } from "./toml-write";
import { isTable, shortKey, startsWith, type Path } from "./tree";

function spliced(text: string, from: number, to: number, added: string): string {
  const fitted = text.includes("\r\n") ? added.replaceAll("\n", "\r\n") : added;
  return text.slice(0, from) + fitted + text.slice(to);
}

function lineStart(text: string, at: number): number {
  return at === 0 ? 0 : text.lastIndexOf("\n", at - 1) + 1;
}

/** Returns the place before the line's break. */
function lineEnd(text: string, at: number): number {
  return at + text.slice(at).search(/\r?\n|$/);
}

function afterLine(text: string, at: number, added: string): string {
  return spliced(text, lineEnd(text, at), lineEnd(text, at), `\n${added}`);
}

/** Adds a section after the last one under a path, or else at the end. */
function withSection(source: TomlSource, under: Path, added: string): string {
  const { text } = source;
  const last = under.length > 0 ? source.sectionsUnder(under).at(-1) : undefined;
  if (last) return afterLine(text, last.range[1], `\n${added}`);
  const end = text.trimEnd().length;
  return spliced(text, end, text.length, `${end > 0 ? "\n\n" : ""}${added}\n`);
}

function nested(path: Path, value: Data): Data {
  return path.reduceRight<Data>(
    (item, step) => (typeof step === "number" ? [item] : { [step]: item }),
    value,
  );
}

/** Adds a key to the table at `parent`, which exists, though perhaps only through dotted keys. */
function withPair(source: TomlSource, parent: Path, key: string, value: Data): string {
  const { text } = source;
  for (let depth = parent.length; ; --depth) {
    const start = `${dotted([...parent.slice(depth), key])} = `;
    const braces = source.writtenAt(parent.slice(0, depth))?.value;
    if (braces?.type === "TOMLInlineTable") {
      const end = braces.body.at(-1)?.range[1];
      if (end === undefined) return spliced(text, ...braces.range, `{ ${start}${inline(value)} }`);
      return spliced(text, end, end, `, ${start}${inline(value)}`);
    }
    const holder = depth > 0 ? source.sectionAt(parent.slice(0, depth)) : source.rootPairs.at(-1);
    if (holder) return afterLine(text, holder.range[1], start + inline(value, true));
    if (depth > 0) continue;
    const first = lineStart(text, source.sections[0]?.range[0] ?? 0);
    return spliced(text, first, first, `${start}${inline(value, true)}\n`);
  }
}

/** Sets a value, and makes the tables on the way to it. */
export function setValue(text: string, path: Path, value: Data): string {
  const source = new TomlSource(text);
  const { spelt, depth, found } = source.locate(path);
  const parent = spelt.slice(0, depth);
  const written = source.writtenAt(parent);
  if (depth === spelt.length) {
    if (written) return spliced(text, ...written.value.range, inline(value, !written.isInner));
    const index = spelt.at(-1);
    const without = removeValue(text, path);
    const result =
      typeof index === "number"
        ? insertItem(without, path.slice(0, -1), index, value)
        : setValue(without, path, value);
    // If no line break was left, only the old text shows which kind the file has.
    return without.includes("\n") ? result : spliced(text, 0, text.length, result);
  }
  const [key, ...rest] = spelt.slice(depth);
  const item = nested(rest, value);
  if (typeof key === "number") return insertItem(text, path.slice(0, -1 - rest.length), key, item);
  if (written && !isTable(found)) {
    const short =
      typeof found === "string" ? { [shortKey(String(parent.at(-1)).toLowerCase())]: found } : {};
    return spliced(text, ...written.value.range, inline({ ...short, [key]: item }));
  }
  if (isTable(item) && (depth === 0 || (key === "pattern" && source.sectionAt(parent))))
    return withSection(source, parent, section([...parent, key], item, false));
  return withPair(source, parent, key, item);
}

function withItem(text: string, list: AST.TOMLArray, index: number, item: string): string {
  const neighbour = list.elements.at(Math.min(index, list.elements.length - 1));
  if (!neighbour) return spliced(text, list.range[0] + 1, list.range[0] + 1, item);
  const [start, end] = neighbour.range;
  const lead = text.slice(lineStart(text, start), start);
  const gap = lead.trim() === "" ? `\n${lead}` : " ";
  if (index < list.elements.length) return spliced(text, start, start, `${item},${gap}`);
  // A comment after the last item stays on its line.
  if (gap !== " " && /^\s*,\s*(#.*)?$/.test(text.slice(end, lineEnd(text, end))))
    return afterLine(text, end, `${lead}${item},`);
  return spliced(text, end, end, `,${gap}${item}`);
}

/** Puts an item into a list, before the one at `index`, or last if there is none. */
export function insertItem(text: string, path: Path, index: number, item: Data): string {
  const source = new TomlSource(text);
  const { spelt, depth, found } = source.locate(path);
  if (depth < spelt.length) {
    const parent = spelt.slice(0, -1);
    const canHead =
      depth === parent.length && (depth === 0 || source.sectionsUnder(parent).length > 0);
    return isTable(item) && canHead && sectionLists.includes(String(path.at(-1)))
      ? withSection(source, parent, section(spelt, item, true))
      : setValue(text, path, [item]);
  }
  const written = source.writtenAt(spelt)?.value;
  if (written?.type === "TOMLArray") return withItem(text, written, index, inline(item));
  if (!Array.isArray(found)) {
    const header = source.sectionAt(spelt)?.key;
    const lone = written ?? header;
    const listed = lone
      ? spliced(text, ...lone.range, `[${text.slice(...lone.range).replaceAll("\r", "")}]`)
      : setValue(removeValue(text, path), path, [found]);
    const tidied = header ? listed.replace(/^([ \t]*\[)[ \t]+(\[.*\])[ \t]*\]/m, "$1$2]") : listed;
    return insertItem(tidied, path, index, item);
  }
  const added = section(spelt, isTable(item) ? item : { from: item }, true);
  const next = source.sectionAt([...spelt, index]);
  if (!next) return withSection(source, spelt, added);
  return spliced(
    text,
    lineStart(text, next.range[0]),
    lineStart(text, next.range[0]),
    `${added}\n\n`,
  );
}

/** Takes out whole lines, and one of two blank lines that they lay between. */
function withoutLines(text: string, [from, to]: [number, number]): string {
  const before = text.slice(0, lineStart(text, from));
  const after = text.slice(lineEnd(text, to)).replace(/^\r?\n/, "");
  if (!/(^|\n\r?\n)$/.test(before)) return before + after;
  return after === "" ? before.replace(/\r?\n$/, "") : before + after.replace(/^\r?\n/, "");
}

function withoutWritten({ text, tokens }: TomlSource, written: Written): string {
  const [from, to] = (written.pair ?? written.value).range;
  if (!written.isInner) return withoutLines(text, [from, to]);
  const next = tokens.find((token) => token.range[0] >= to);
  const last = tokens.findLast((token) => token.range[1] <= from);
  const end = next?.value === "," ? next.range[1] : to;
  const isAlone =
    text.slice(lineStart(text, from), from).trim() === "" &&
    /^\s*(#.*)?$/.test(text.slice(end, lineEnd(text, end)));
  if (isAlone) return withoutLines(text, [from, end]);
  if (end > to) return text.slice(0, from) + text.slice(end).replace(/^ +/, "");
  if (last?.value !== ",") return text.slice(0, from) + text.slice(to);
  return (
    text.slice(0, last.range[0]) +
    text.slice(last.range[1], from).replace(/ +$/, "") +
    text.slice(to)
  );
}

/** Removes a value, if there is one, with everything under it. */
export function removeValue(text: string, path: Path): string {
  const source = new TomlSource(text);
  const { spelt, depth } = source.locate(path);
  if (depth < spelt.length) return text;
  const whole = source.writtenAt(spelt);
  if (whole) return withoutWritten(source, whole);
  const sections = source.sectionsUnder(spelt);
  if (sections.length > 0)
    text = sections.reduceRight((rest, each) => withoutLines(rest, each.range), text);
  // The next item of a list now has this one's path.
  if (typeof spelt.at(-1) === "number") return text;
  for (;;) {
    const rest = new TomlSource(text);
    const part = rest.values.find((written) => startsWith(written.path, spelt));
    if (!part) return text;
    text = withoutWritten(rest, part);
  }
}
