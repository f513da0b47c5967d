import type { Path } from "../document/tree";

/** One of weft's messages, without the file and the line, which mean little in a form. */
export interface Problem {
  /** The key that it is about, if it names one. */
  path?: Path;
  text: string;
}

export function problemIn(message: string, files: string[]): Problem {
  // Paths in messages are as weft has joined them, so only their ends can be compared.
  const names = files.map((file) => file.split("/").at(-1) ?? file);
  const start = Math.min(
    ...names.map((name) =>
      message.includes(name) ? message.indexOf(name) + name.length : Infinity,
    ),
  );
  const found = /^(?::\d+)*: (?:([a-z_]+(?:\.[\w-]+)*): )?(.*)$/s.exec(message.slice(start));
  const [, keys, rest] = found ?? [message, undefined, message];
  const missing = /^'(\w+)' is missing/.exec(rest ?? "")?.[1] ?? [];
  const path = keys
    ?.split(".")
    .map((step) => (/^\d+$/.test(step) ? Number(step) : step))
    .concat(missing);
  return { path, text: sentence(rest ?? message) };
}

function sentence(text: string): string {
  const plain = text.replace(/^(?=[a-z]+ )./, (letter) => letter.toUpperCase());
  return /[.?]$/.test(plain) ? plain : `${plain}.`;
}
