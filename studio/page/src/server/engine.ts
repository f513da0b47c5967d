import { batch, computed, signal } from "@preact/signals";
import { exchange, lastCommand } from "./api";
import type { Command, Frame, How, Shape, Status } from "./protocol";

type News =
  | { kind: "news"; number: number }
  | ({ kind: "shape" } & Shape)
  | ({ kind: "frame" } & Frame)
  | ({ kind: "status" } & Status);

/** A load that has taken this many milliseconds gives way to a newer one. */
const patience = 500;

/** Commands wait here, so that they arrive in order even when one scene follows another. */
const queue: Command[] = [];
let isSending = false;
let newest = "";

/** The page's end of the simulation, which runs on the server. */
export class Engine {
  readonly status = signal<Status>({ phase: "empty" });
  readonly shown = signal<{ shape: Shape; frame: Frame } | undefined>(undefined);
  /** Whether the engine has yet to finish with the latest scene. */
  readonly isBehind = signal(false);
  /** The server has one engine, which goes to whichever tab gave it a scene last. */
  readonly isTaken = signal(false);
  readonly isBusy = computed(() => ["sewing", "fitting"].includes(this.status.value.phase));

  private readonly tab = Math.random().toString(36).slice(2);
  private count = 0;
  private shape?: Shape;

  private waiting?: Command & { type: "load" };
  private sent?: { revision: string; at: number };
  private hasAnswered = false;
  private isClosed = false;

  constructor() {
    newest = this.tab;
    addEventListener("pagehide", this.leave);
    void this.listen();
  }

  private readonly leave = () => {
    if (!this.isTaken.value) lastCommand({ type: "pause" });
  };

  close(): void {
    removeEventListener("pagehide", this.leave);
    if (!this.isTaken.value && newest === this.tab) this.send({ type: "pause" });
    this.isClosed = true;
  }

  /** Commands arrive in order, after any scene that is waiting. */
  send(command: Command): void {
    if (command.type !== "load" && command.type !== "show") this.sendWaiting();
    const last = queue.at(-1);
    if (last?.type === command.type && ["move", "seek"].includes(command.type)) queue.pop();
    queue.push(command);
    if (!isSending) void this.drain();
  }

  /**
   * Gives the engine a scene. While it works on one, only the latest other waits. During a gesture
   * none cuts the last one short, or a slow scene would never be seen to follow.
   */
  load(
    path: string,
    files: Record<string, string>,
    how: How,
    time: number,
    isGesture: boolean,
  ): void {
    const revision = `${this.tab}-${++this.count}`;
    const earlier = this.waiting?.how ?? "follow";
    this.waiting = {
      type: "load",
      path,
      files,
      how: how === "follow" ? earlier : how,
      revision,
      time,
    };
    this.isBehind.value = true;
    if (!this.sent || this.isTaken.value) return this.sendWaiting();
    if (isGesture) return;
    setTimeout(
      () => {
        if (this.waiting?.revision === revision) this.sendWaiting();
      },
      this.sent.at + patience - performance.now(),
    );
  }

  private sendWaiting(): void {
    const command = this.waiting;
    if (!command) return;
    this.waiting = undefined;
    this.sent = { revision: command.revision, at: performance.now() };
    this.send(command);
  }

  private async drain(): Promise<void> {
    isSending = true;
    for (let command; (command = queue.shift());) {
      // A lost connection is shown by other means.
      await exchange("command", command).catch(() => (this.sent = undefined));
    }
    isSending = false;
  }

  private async listen(): Promise<void> {
    let seen = 0;
    while (!this.isClosed) {
      try {
        const news = await exchange<News>("news", { seen });
        if (news[0].kind === "news") seen = news[0].number;
        batch(() => this.take(news));
        // No more frames are fetched than can be drawn.
        if (!document.hidden) await new Promise((resume) => requestAnimationFrame(resume));
      } catch {
        await new Promise((resume) => setTimeout(resume, 1000));
      }
    }
  }

  private take(news: News[]): void {
    const status = news.find((message) => message.kind === "status");
    if (status) this.takeStatus(status);
    for (const message of this.hasAnswered && !this.isTaken.value ? news : []) {
      if (message.kind === "shape" && message.key.startsWith(this.tab)) this.shape = message;
      if (message.kind === "frame" && message.key === this.shape?.key)
        this.shown.value = { shape: this.shape, frame: message };
    }
  }

  private takeStatus(status: Status): void {
    const hasCrashed = status.phase === "crashed" && this.sent !== undefined;
    const isOurs = status.revision?.startsWith(this.tab) ?? false;
    this.isTaken.value = !isOurs && this.hasAnswered && !this.sent && status.revision !== undefined;
    if (!isOurs && !(hasCrashed && this.hasAnswered)) return;
    this.hasAnswered = true;
    this.status.value = status;
    if (hasCrashed || (status.revision === this.sent?.revision && status.phase !== "loading")) {
      this.sent = undefined;
      this.isBehind.value = this.waiting !== undefined;
      this.sendWaiting();
    }
  }
}
