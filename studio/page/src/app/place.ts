import { signal } from "@preact/signals";
import { SceneDocument } from "../document/document";
import { readUnsaved } from "../document/unsaved";
import { call } from "../server/api";
import type { Catalogue } from "../server/protocol";

export type Mode = "scene" | "garment";

export type Place =
  | { kind: "home" }
  | { kind: "run"; path: string }
  | { kind: "scene"; doc: SceneDocument; mode: Mode };

/** What the page shows. The part of its address after "#" follows, so a reload comes back to it. */
export const place = signal<Place | undefined>(undefined);

/** What the server has told the page at its start. `root` is the folder that it was started in. */
export const site = {
  root: "/",
  catalogue: { world: [], fabric: [], presets: [], plugins: {} } as Catalogue,
};

export function noteInAddress(kind: "home" | "run" | Mode, path = ""): void {
  history.replaceState(null, "", `#${new URLSearchParams({ [kind]: path }).toString()}`);
}

export function goHome(): void {
  noteInAddress("home");
  place.value = { kind: "home" };
}

export function showRun(path: string): void {
  noteInAddress("run", path);
  place.value = { kind: "run", path };
}

export async function showScene(doc: SceneDocument, mode: Mode = "scene"): Promise<void> {
  await doc.readPatterns();
  place.value = { kind: "scene", doc, mode };
}

/** Opens a scene with any unsaved work that there is on it, and says whether there was some. */
export async function openScene(path: string, mode: Mode = "scene"): Promise<boolean> {
  const unsaved = await readUnsaved(site.root, path);
  // The work may have been kept under another spelling of the path.
  const doc = unsaved && new SceneDocument(unsaved.path, unsaved);
  const text = doc ? "" : await call<string>("text", { path });
  await showScene(doc ?? SceneDocument.fromText(path, text, text), mode);
  return doc !== undefined;
}
