import { useSignal } from "@preact/signals";
import { ChevronDown, type LucideIcon } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";

interface ButtonProps {
  label: string;
  icon?: LucideIcon;
  /** The key that does the same, for the tooltip. */
  keys?: string;
  hint?: string;
  isOn?: boolean;
  isPrimary?: boolean;
  disabled?: boolean;
  onClick: () => void;
}

function Plain({ showsLabel, ...props }: ButtonProps & { showsLabel: boolean }) {
  return (
    <button
      type="button"
      class={`${showsLabel ? "" : "icon"} ${props.isPrimary ? "primary" : ""}`}
      aria-label={props.label}
      aria-pressed={props.isOn}
      title={(props.hint ?? props.label) + (props.keys ? ` (${props.keys})` : "")}
      disabled={props.disabled}
      onClick={(event) => {
        // Otherwise the space bar would press it again, and not play.
        if (event.detail > 0) event.currentTarget.blur();
        props.onClick();
      }}
    >
      {props.icon && <props.icon size={16} />}
      {showsLabel && <span>{props.label}</span>}
    </button>
  );
}

export function Button(props: ButtonProps) {
  return <Plain {...props} showsLabel />;
}

export function IconButton(props: ButtonProps & { icon: LucideIcon }) {
  return <Plain {...props} showsLabel={false} />;
}

export function Section(props: { title: string; isShut?: boolean; children: ComponentChildren }) {
  return (
    <details class="section" open={!props.isShut}>
      <summary>{props.title}</summary>
      {props.children}
    </details>
  );
}

export function Select(props: {
  label: string;
  value: string;
  choices: string[][];
  onChange: (value: string) => void;
}) {
  return (
    <select
      aria-label={props.label}
      value={props.value}
      onChange={(event) => props.onChange(event.currentTarget.value)}
    >
      {props.choices.map(([value, text, help]) => (
        <option key={value} value={value} title={help}>
          {text ?? value}
        </option>
      ))}
    </select>
  );
}

export function Check(props: { label: string; isOn: boolean; onChange: (isOn: boolean) => void }) {
  return (
    <label class="check">
      <input
        type="checkbox"
        checked={props.isOn}
        onChange={(event) => props.onChange(event.currentTarget.checked)}
      />
      {props.label}
    </label>
  );
}

/** A box that reports its text on Enter or when it is left, and is not disturbed while typed in. */
export function TextBox(props: {
  label: string;
  value: string;
  placeholder?: string;
  isWrong?: boolean;
  onCommit: (text: string) => void;
}) {
  const typed = useSignal<string | undefined>(undefined);
  const commit = () => {
    const text = typed.value;
    typed.value = undefined;
    if (text !== undefined) props.onCommit(text.trim());
  };
  return (
    <input
      type="text"
      spellcheck={false}
      aria-label={props.label}
      aria-invalid={props.isWrong}
      value={typed.value ?? props.value}
      placeholder={props.placeholder}
      onInput={(event) => (typed.value = event.currentTarget.value)}
      onBlur={commit}
      onKeyDown={(event) => {
        if (event.key === "Escape") typed.value = undefined;
        if (event.key === "Enter" || event.key === "Escape") event.currentTarget.blur();
      }}
    />
  );
}

export function Menu(props: {
  label: string;
  icon?: LucideIcon;
  isPrimary?: boolean;
  children: ComponentChildren;
}) {
  const isOpen = useSignal(false);
  const holder = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const shut = (event: Event) => {
      if (!holder.current?.contains(event.target as Node)) isOpen.value = false;
    };
    addEventListener("pointerdown", shut, true);
    return () => removeEventListener("pointerdown", shut, true);
  }, []);
  return (
    <div class="menu" ref={holder}>
      <button
        type="button"
        class={props.isPrimary ? "primary" : ""}
        aria-expanded={isOpen.value}
        onClick={() => (isOpen.value = !isOpen.value)}
      >
        {props.icon && <props.icon size={16} />}
        {props.label}
        <ChevronDown size={14} />
      </button>
      {isOpen.value && (
        <div class="items" onClick={() => (isOpen.value = false)}>
          {props.children}
        </div>
      )}
    </div>
  );
}
