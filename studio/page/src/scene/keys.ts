/** The key frames of a scene are the times at which any pin's motion has a key. */
import { Vector3 } from "three";
import type { Editor } from "../document/editor";
import { numberOf, rounded, type Path } from "../document/tree";
import { objectKinds } from "./objects";

function isSameTime(a: number, b: number): boolean {
  return Math.abs(a - b) < 1e-6;
}

function keysOf(pin: Path): Path {
  return [...pin, "motion", "keys"];
}

function allPins(editor: Editor): Path[] {
  return objectKinds().flatMap((kind) =>
    editor
      .tables([kind])
      .flatMap((_, k) => editor.tables([kind, k, "pin"]).map((_, pin) => [kind, k, "pin", pin])),
  );
}

function timesOf(editor: Editor, pin: Path): number[] {
  return editor.tables(keysOf(pin)).map((key) => numberOf(key.time, 0));
}

export function keyTimes(editor: Editor): number[] {
  return [...new Set(allPins(editor).flatMap((pin) => timesOf(editor, pin)))].sort((a, b) => a - b);
}

/** Whether a pin's motion is made of keys, or could be. */
export function takesKeys(editor: Editor, pin: Path): boolean {
  const isFree =
    editor.get([...pin, "motion"]) === undefined && editor.get([...pin, "follow"]) === undefined;
  return isFree || editor.get(keysOf(pin)) !== undefined;
}

/** Has a pin be this far from its start at a time. */
export function setKey(editor: Editor, pin: Path, time: number, shift: Vector3): void {
  const translate = shift.toArray().map((x) => rounded(x));
  const times = timesOf(editor, pin);
  const index = times.filter((each) => each < time && !isSameTime(each, time)).length;
  if (isSameTime(times[index], time)) editor.set([...keysOf(pin), index, "translate"], translate);
  else editor.insert(keysOf(pin), index, { time, translate });
}

export function hasKey(editor: Editor, pin: Path, time: number): boolean {
  return timesOf(editor, pin).some((each) => isSameTime(each, time));
}

/** The new time must lie between the same other key frames. */
export function moveKeys(editor: Editor, from: number, to: number): void {
  for (const pin of allPins(editor))
    timesOf(editor, pin).forEach(
      (time, k) => isSameTime(time, from) && editor.set([...keysOf(pin), k, "time"], to),
    );
}

export function removeKeys(editor: Editor, time: number): void {
  for (const pin of allPins(editor).filter((each) => hasKey(editor, each, time))) {
    if (timesOf(editor, pin).length === 1) editor.remove([...pin, "motion"]);
    else editor.removeWhere(keysOf(pin), (key) => isSameTime(numberOf(key.time, 0), time));
  }
}
