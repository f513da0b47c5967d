import { signal } from "@preact/signals";

const token = new URLSearchParams(location.search).get("token") ?? "";

/** Whether the server has answered the last request. One that was started again has a new token. */
export const isConnected = signal(true);

interface Header {
  arrays?: Record<string, { type: string; offset: number; count: number }>;
  error?: string;
}

async function post(name: string, body: object): Promise<Response> {
  const response = await fetch(`api/${name}?token=${token}`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  }).catch(() => undefined);
  isConnected.value = response !== undefined && response.status !== 403;
  if (!response) throw new Error("The studio's server does not answer.");
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/** Splits bytes into messages; see studio/wire/message.hpp. Arrays become keys of their header. */
function decode(buffer: ArrayBuffer): Header[] {
  const messages: Header[] = [];
  for (let at = 0; at < buffer.byteLength;) {
    const [headerBytes, bodyBytes] = new Uint32Array(buffer, at, 2);
    const text = new TextDecoder().decode(new Uint8Array(buffer, at + 8, headerBytes));
    const { arrays = {}, ...header } = JSON.parse(text) as Header;
    at += 8 + headerBytes;
    const views = Object.entries(arrays).map(([name, { type, offset, count }]) => [
      name,
      new (type === "float" ? Float32Array : Int32Array)(buffer, at + offset, count),
    ]);
    messages.push({ ...header, ...(Object.fromEntries(views) as object) });
    at += bodyBytes;
  }
  return messages;
}

/** Makes a request whose answer is JSON. */
export async function call<T>(name: string, body: object = {}): Promise<T> {
  return (await (await post(name, body)).json()) as T;
}

/** Makes a request whose answer is any number of messages. */
export async function exchange<T>(name: string, body: object): Promise<T[]> {
  return decode(await (await post(name, body)).arrayBuffer()) as T[];
}

/** Puts a question to the reader; see studio/reader/reader.cpp. */
export async function ask<T>(type: string, question: object = {}): Promise<T> {
  const [answer] = await exchange<T & Header>("ask", { type, ...question });
  if (answer.error) throw new Error(answer.error);
  return answer;
}

/** Sends a command that arrives even though the page is being closed. */
export function lastCommand(command: object): void {
  navigator.sendBeacon(`api/command?token=${token}`, JSON.stringify(command));
}

export function pictureAddress(path: string): string {
  return `api/picture?token=${token}&path=${encodeURIComponent(path)}`;
}

/**
 * Wraps work that must not overlap itself. A call that comes while it runs makes it run once more
 * afterwards, so it always ends up having seen the latest state.
 */
export function oneAtATime(work: () => Promise<void>): () => void {
  let isRunning = false;
  let isWanted = false;
  const drain = async () => {
    isRunning = true;
    try {
      while (isWanted) {
        isWanted = false;
        await work();
      }
    } finally {
      isRunning = false;
    }
  };
  return () => {
    isWanted = true;
    if (!isRunning) void drain();
  };
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
