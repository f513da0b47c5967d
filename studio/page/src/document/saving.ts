import { batch } from "@preact/signals";
import { call } from "../server/api";
import type { SceneDocument, Step } from "./document";
import { parse, type Files } from "./editor";
import { folderOf, joined, relativeTo } from "./file-paths";
import { setValue } from "./toml-edit";
import { TomlSource } from "./toml-source";
import { valueAt } from "./tree";

/** Whether a key's text is a path. Runs are folders, and all other files have an extension. */
function namesFile(key: string, text: string): boolean {
  if (["garment", "drape", "sequence", "series"].includes(key)) return true;
  const keys =
    "mesh rest stitches pattern fabric preset tension texture normals rig clip start style file curves plugins weights skeleton";
  return keys.split(" ").includes(key) && /\.\w+$/.test(text);
}

/** Rewrites the relative paths in a scene for another folder. */
function moved(text: string, from: string, to: string, root: string): string {
  if (joined(root, from) === joined(root, to)) return text;
  const data = parse(text);
  for (const written of new TomlSource(text).values) {
    const path = written.path.map((step) => (typeof step === "string" ? step.toLowerCase() : step));
    const name = valueAt(data, path);
    const key = String(path.findLast((step) => typeof step === "string"));
    if (typeof name === "string" && !name.startsWith("/") && namesFile(key, name))
      text = setValue(text, path, relativeTo(to, joined(from, name), root));
  }
  return text;
}

/**
 * Writes the scene to a path, and its patterns where they are. It returns the files that stopped it
 * because they are someone else's, or have changed on the disk. `overwrites` replaces those too.
 */
export async function save(
  doc: SceneDocument,
  path: string,
  root: string,
  overwrites: boolean,
): Promise<string[]> {
  const from = doc.path.value;
  const renamed = ({ [from]: text, ...patterns }: Files): Files => {
    try {
      return { ...patterns, [path]: moved(text, folderOf(from), folderOf(path), root) };
    } catch {
      return { ...patterns, [path]: text };
    }
  };
  const files = renamed(doc.files.value);
  const { [from]: old, ...others } = doc.state.value.saved;
  const saved = { ...others, [path]: path === from ? old : null };
  const changed = Object.keys(files).filter((file) => files[file] !== saved[file]);
  const inTheWay = await call<string[]>("save", {
    files: changed.map((file) => ({ path: file, text: files[file], was: saved[file] })),
    overwrites,
  });
  if (inTheWay.length > 0) return inTheWay;
  const now = doc.state.value;
  const steps = (list: Step[]) => list.map((step) => ({ ...step, files: renamed(step.files) }));
  batch(() => {
    doc.path.value = path;
    doc.state.value = {
      files: path === from ? now.files : renamed(now.files),
      saved: { ...saved, ...files },
      past: steps(now.past),
      future: steps(now.future),
    };
  });
  return [];
}
