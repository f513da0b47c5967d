import { useEffect, useRef } from "preact/hooks";

/** Keys such as "v", "Space" or "Ctrl+Shift+z", with what each does. Ctrl is Command on a Mac. */
export function useShortcuts(actions: Record<string, (() => void) | undefined>): void {
  const latest = useRef(actions);
  latest.current = actions;
  useEffect(() => {
    const press = (event: KeyboardEvent) => {
      const target = event.target as HTMLElement;
      const hasControl = event.ctrlKey || event.metaKey;
      const key =
        event.key === " " ? "Space" : event.key.length === 1 ? event.key.toLowerCase() : event.key;
      const name = hasControl ? `Ctrl+${event.shiftKey ? "Shift+" : ""}${key}` : key;
      const isTyping = target.matches("input[type=text], textarea, select");
      const isPressing =
        target.matches("button, summary, input[type=checkbox]") &&
        ["Space", "Enter"].includes(name);
      const action = latest.current[name];
      if (
        !action ||
        event.altKey ||
        isPressing ||
        target.closest("dialog") ||
        (isTyping && name !== "Ctrl+s")
      )
        return;
      event.preventDefault();
      if (isTyping) target.blur();
      action();
    };
    addEventListener("keydown", press);
    return () => removeEventListener("keydown", press);
  }, []);
}

export interface Drag {
  move(event: PointerEvent): void;
  /** `hasMoved` is false after a mere click. */
  end?(hasMoved: boolean): void;
  cancel?(): void;
}

/** Follows the pointer from a press until it is let go. Escape cancels. */
export function followPointer(press: PointerEvent, drag: Drag): void {
  const listening = new AbortController();
  const options = { signal: listening.signal, capture: true };
  let hasMoved = false;
  const finish = (isCancelled: boolean) => {
    listening.abort();
    if (isCancelled && drag.cancel) drag.cancel();
    else drag.end?.(hasMoved);
  };
  addEventListener(
    "pointermove",
    (event) => {
      hasMoved ||= Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) > 3;
      if (hasMoved) drag.move(event);
    },
    options,
  );
  addEventListener("pointerup", () => finish(false), options);
  addEventListener("pointercancel", () => finish(true), options);
  addEventListener("keydown", (event) => event.key === "Escape" && finish(true), options);
}

/** Has the browser save a file, on the user's own machine. */
export function download(name: string, content: Blob): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(content);
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 10000);
}
