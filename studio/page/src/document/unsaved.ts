/**
 * Keeps unsaved work in two places. The server's copy outlasts the browser and the port. The
 * browser's has the edits that were made while the server was gone.
 */
import { effect } from "@preact/signals";
import { call, oneAtATime } from "../server/api";
import type { DocumentState, SceneDocument, Step } from "./document";
import { joined } from "./file-paths";

type Kept = DocumentState & { path: string; time: number };

const mostHistoryLetters = 1e6;

function keyOf(root: string, path: string): string {
  return `weft ${JSON.stringify([root, joined(root, path)])}`;
}

function latest(steps: Step[]): Step[] {
  let letters = 0;
  const tooOld = steps.findLastIndex(
    (step) => (letters += Object.values(step.files).join("").length) > mostHistoryLetters / 2,
  );
  return steps.slice(tooOld + 1);
}

function keepInBrowser(root: string, path: string, kept: Kept | null): void {
  localStorage.removeItem(keyOf(root, path));
  try {
    if (kept) localStorage.setItem(keyOf(root, path), JSON.stringify({ path, kept }));
  } catch {
    // The browser's store is full, and the server's copy has to do.
  }
}

function keptInBrowser(key: string): { path: string; kept: Kept } | null {
  return JSON.parse(localStorage.getItem(key) ?? "null") as { path: string; kept: Kept } | null;
}

export function unsavedInBrowser(root: string): string[] {
  const start = `weft [${JSON.stringify(root)},`;
  return Object.keys(localStorage).flatMap((key) =>
    key.startsWith(start) ? (keptInBrowser(key)?.path ?? []) : [],
  );
}

export async function readUnsaved(root: string, path: string): Promise<Kept | undefined> {
  const copies = [
    await call<Kept | null>("unsaved", { path }),
    keptInBrowser(keyOf(root, path))?.kept,
  ];
  return copies.filter((copy) => !!copy).sort((a, b) => b.time - a.time)[0];
}

export async function forgetUnsaved(root: string, path: string): Promise<void> {
  keepInBrowser(root, path, null);
  await call("keep", { path, state: null });
}

/** Keeps every change of a document, until the function that it returns is called. */
export function keepUnsaved(
  root: string,
  doc: SceneDocument,
  onFailure: (error: unknown) => void,
): () => void {
  const waiting = new Map<string, Kept | null>();
  const send = oneAtATime(async () => {
    for (const [path, state] of [...waiting]) {
      waiting.delete(path);
      await call("keep", { path, state }).catch(onFailure);
    }
  });
  let lastPath = doc.path.value;
  return effect(() => {
    if (doc.gesture.value) return;
    const { past, future, ...texts } = doc.state.value;
    const kept = {
      ...texts,
      path: doc.path.value,
      past: latest(past),
      future: latest(future),
      time: Date.now(),
    };
    for (const path of new Set([lastPath, doc.path.value])) {
      waiting.set(path, path === doc.path.value && doc.isUnsaved.value ? kept : null);
      keepInBrowser(root, path, waiting.get(path) ?? null);
    }
    lastPath = doc.path.value;
    send();
  });
}
