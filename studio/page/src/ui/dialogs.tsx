import { signal } from "@preact/signals";
import { X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Button, IconButton } from "./controls";

const open = signal<{ title: string; body: ComponentChildren; dismiss: () => void } | undefined>(
  undefined,
);

/** Shows a dialog until its body gives an answer, or the user closes it. */
export function showDialog<T>(
  title: string,
  body: (answer: (result?: T) => void) => ComponentChildren,
): Promise<T | undefined> {
  open.value?.dismiss();
  return new Promise((resolve) => {
    const answer = (result?: T) => {
      open.value = undefined;
      resolve(result);
    };
    open.value = { title, body: body(answer), dismiss: answer };
  });
}

export async function confirm(title: string, text: string, action: string): Promise<boolean> {
  const result = await showDialog<boolean>(title, (answer) => (
    <>
      <p>{text}</p>
      <footer>
        <Button label="Cancel" onClick={() => answer(false)} />
        <Button label={action} isPrimary onClick={() => answer(true)} />
      </footer>
    </>
  ));
  return result ?? false;
}

export function Dialog() {
  const element = useRef<HTMLDialogElement>(null);
  const shown = open.value;
  useLayoutEffect(() => element.current?.showModal(), [shown]);
  if (!shown) return null;
  return (
    <dialog
      key={shown.title}
      ref={element}
      aria-label={shown.title}
      onCancel={() => shown.dismiss()}
    >
      <header>
        <h2>{shown.title}</h2>
        <IconButton icon={X} label="Close" onClick={() => shown.dismiss()} />
      </header>
      {shown.body}
    </dialog>
  );
}
