import { signal } from "@preact/signals";
import { X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { messageOf } from "../server/api";
import { IconButton } from "./controls";

const toast = signal<{ text: string; isError: boolean } | undefined>(undefined);

export function say(text: string, isError = false): void {
  const shown = (toast.value = { text, isError });
  setTimeout(() => toast.value === shown && (toast.value = undefined), isError ? 12000 : 5000);
}

export function complain(error: unknown): void {
  say(messageOf(error), true);
}

/** Makes an event handler of some work, which tells the user if that fails. */
export function attempt<A extends unknown[]>(
  work: (...given: A) => unknown,
): (...given: A) => void {
  return (...given) => void (async () => await work(...given))().catch(complain);
}

export function Toast() {
  const shown = toast.value;
  if (!shown) return null;
  return (
    <div class={`toast ${shown.isError ? "error" : ""}`} role="status">
      <span>{shown.text}</span>
      <IconButton icon={X} label="Dismiss" onClick={() => (toast.value = undefined)} />
    </div>
  );
}

/** A message that lies over a view for as long as it holds. */
export function Notice(props: {
  title: string;
  text?: string;
  isError?: boolean;
  children?: ComponentChildren;
}) {
  return (
    <div class={`notice ${props.isError ? "error" : ""}`} role={props.isError ? "alert" : "status"}>
      <strong>{props.title}</strong>
      {props.text && <p>{props.text}</p>}
      {props.children && <div class="row">{props.children}</div>}
    </div>
  );
}
