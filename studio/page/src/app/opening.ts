import { SceneDocument } from "../document/document";
import { Editor, parse, patternFile } from "../document/editor";
import { extensionOf, joined, stemOf } from "../document/file-paths";
import { freeName, tablesOf, textOf } from "../document/tree";
import { readUnsaved, unsavedInBrowser } from "../document/unsaved";
import { importPattern } from "../garment/ImportPattern";
import { emptyScene, mannequin } from "../scene/additions";
import { ask, call } from "../server/api";
import type { Catalogue, Data, Entry, Start, Table } from "../server/protocol";
import { pickFile } from "../ui/FilePicker";
import { say } from "../ui/notices";
import { goHome, openScene, showRun, showScene, site, type Mode } from "./place";

export async function unsavedScenes(): Promise<string[]> {
  return [...new Set([...(await call<Start>("start")).unsaved, ...unsavedInBrowser(site.root)])];
}

/** Opens a scene that is in no file yet, under a name that neither a file nor other work has. */
export async function newScene(stem: string, text: string, mode?: Mode): Promise<void> {
  const entries = await call<Entry[]>("folder", { path: "." }).catch(() => []);
  const taken = [...entries.map((entry) => entry.name), ...(await unsavedScenes())];
  const name = freeName(stem, taken.filter((each) => extensionOf(each) === ".toml").map(stemOf));
  await showScene(SceneDocument.fromText(`${name}.toml`, text, null), mode);
}

export function edited(text: string, change: (editor: Editor) => void): string {
  const editor = new Editor("", { "": text });
  change(editor);
  return editor.files[""];
}

/** Opens a copy of one of weft's own scenes, with its patterns and its hair styles written into it. */
export async function openExample(name: string): Promise<void> {
  const read = (path: string) => call<string>("example", { path });
  let text = await read(`${name}.toml`);
  for (const [k, cloth] of tablesOf(parse(text).cloth).entries()) {
    const file = patternFile(`${name}.toml`, cloth);
    const pattern = file === undefined ? undefined : parse(await read(file));
    if (pattern) text = edited(text, (editor) => editor.setPattern(k, pattern));
  }
  await newScene(name, text);
}

/** A pattern is opened in a scene of its own, with the mannequin. */
async function openPattern(path: string, read: () => Promise<Data | undefined>): Promise<void> {
  const stem = `${stemOf(path)}-scene`;
  const earlier = await readUnsaved(site.root, `${stem}.toml`);
  if (earlier) return resume(`${stem}.toml`, "garment");
  const pattern = await read();
  if (pattern === undefined) return;
  const cloth: Table = { name: stemOf(path), edge_length: 0.03, pattern };
  const text = edited(emptyScene, (editor) => {
    editor.append(["cloth"], cloth);
    editor.append(["obstacle"], mannequin);
  });
  await newScene(stem, text, "garment");
}

export async function resume(path: string, mode?: Mode): Promise<void> {
  if (await openScene(path, mode)) say("Your unsaved work is back as you left it.");
}

function isPattern(text: string): boolean {
  try {
    return "panel" in parse(text);
  } catch {
    return false;
  }
}

export async function openPath(given: string, isRun?: boolean): Promise<void> {
  const path = joined(".", given);
  const extension = extensionOf(path);
  if (isRun ?? ![".toml", ".json", ".dxf"].includes(extension)) return showRun(path);
  if (extension === ".json" || extension === ".dxf")
    return openPattern(path, () => importPattern(path));
  const isUnsaved = (await readUnsaved(site.root, path)) !== undefined;
  if (!isUnsaved && isPattern(await call<string>("text", { path })))
    return openPattern(path, () => Promise.resolve(path));
  await resume(path);
}

export async function chooseAndOpen(): Promise<void> {
  const path = await pickFile("Open a scene, a run or a pattern", {
    kinds: ["run", ".toml", ".json", ".dxf"],
    action: "Open",
  });
  if (path !== undefined) await openPath(path);
}

/** Goes to the place in the page's address, or else to what the command line has named. */
export async function begin(): Promise<void> {
  const start = await call<Start>("start");
  site.root = start.folder;
  site.catalogue = await ask<Catalogue>("catalogue");
  const [[kind, path] = []] = new URLSearchParams(location.hash.slice(1));
  if (kind === "run") showRun(textOf(path));
  else if (kind === "scene" || kind === "garment") await resume(textOf(path), kind);
  else if (kind !== "home" && start.opened && start.kind !== "folder")
    await openPath(start.opened, start.kind === "run");
  else goHome();
}
