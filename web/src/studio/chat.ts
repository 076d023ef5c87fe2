/** The conversation with the assistant, and its log, which stays in this browser. */

import type { Assistant, Offer, Outcome } from "../actions/types";
import { EngineError } from "../models/errors";
import { describe } from "../shared/errors";
import { Observable } from "../shared/observable";
import { Queue } from "../shared/queue";
import { recall, save } from "../shared/storage";
import { type Engines, keyOf } from "./models";
import { type Store, samePicture } from "./scene/store";
import type { Scene } from "./scene/types";

const KEPT = 100;
/** An undo this soon after a command says that the command was wrong. */
const REGRET_MS = 20_000;
const STRUGGLE = { failures: 3, among: 5 };

export interface Entry {
  command: string;
  status: Outcome["status"] | "working" | "stopped";
  lines: string[];
  options?: string[];
  output?: string;
  model?: string;
  /** It erred, changed nothing or was undone at once. */
  failed?: boolean;
  unsure?: boolean;
  undone?: boolean;
  reported?: boolean;
}

export class Chat extends Observable {
  log: Entry[] = readLog();
  /** The canvas that each command of this visit met, for a report of it. */
  readonly scenes = new WeakMap<Entry, Scene>();
  #attempts: Entry[] = [];
  #last?: { entry: Entry; at: number };
  #stopper = new AbortController();
  readonly #queue = new Queue();

  constructor(
    private readonly store: Store,
    private readonly assistant: Assistant,
    private readonly engines: Engines,
  ) {
    super();
    store.subscribe(() => this.#noticeUndo());
  }

  get busy(): boolean {
    return this.log.some(({ status }) => status === "working");
  }

  get struggling(): boolean {
    const failures = this.#attempts.slice(-STRUGGLE.among).filter(({ failed }) => failed);
    return failures.length >= STRUGGLE.failures || Boolean(this.#attempts.at(-1)?.unsure);
  }

  say(command: string): Promise<Outcome> {
    const entry: Entry = { command, status: "working", lines: [] };
    const { signal } = this.#stopper;
    this.log = [...this.log, entry].slice(-KEPT);
    this.changed();
    return this.#queue.add(() => this.#carryOut(entry, signal));
  }

  stop(): void {
    if (this.busy) this.engines.stop();
    this.#stopper.abort();
    this.#stopper = new AbortController();
  }

  /** Moves to a larger model and tries the last failure again. The cloud gets the conversation. */
  async handOver(offer: Offer): Promise<void> {
    const failure = this.#attempts.findLast(({ failed }) => failed);
    this.carryOn();
    this.engines.choose(keyOf(offer));
    if (failure) await this.say(failure.command);
  }

  carryOn(): void {
    this.#attempts = [];
    this.changed();
  }

  erase(): void {
    this.stop();
    this.assistant.forget();
    this.log = [];
    this.#last = undefined;
    this.#attempts = [];
    this.#save();
  }

  amend(entry: Entry, changes: Partial<Entry>): void {
    Object.assign(entry, changes);
    this.#save();
  }

  async #carryOut(entry: Entry, signal: AbortSignal): Promise<Outcome> {
    try {
      signal.throwIfAborted();
      await this.engines.require(signal);
      const before = this.store.scene;
      this.scenes.set(entry, before);
      const outcome = await this.assistant.say(entry.command, { signal });
      this.#record(entry, outcome, samePicture(before, this.store.scene));
      return outcome;
    } catch (error) {
      if (error instanceof EngineError) this.engines.drop();
      if (signal.aborted || (error as Error).name === "AbortError") {
        this.amend(entry, { status: "stopped", lines: ["Stopped."] });
      } else {
        this.#attempts.push(entry);
        this.amend(entry, { status: "failed", lines: [describe(error)], failed: true });
      }
      throw error;
    }
  }

  #record(entry: Entry, outcome: Outcome, unchanged: boolean): void {
    const { status, message, calls, results, options, output, unsure } = outcome;
    const looksOnly = calls.some(({ name }) => name === "export" || name === "read_scene");
    const failed = unchanged && !looksOnly;
    const told = results.filter((result) => typeof result === "string");
    const done = status === "done";
    const lines = done && failed ? ["That changed nothing."] : told.length ? told : [message];
    const model = this.engines.chosen?.label;
    this.#attempts.push(entry);
    this.#last = unchanged ? undefined : { entry, at: Date.now() };
    this.amend(entry, {
      status: done && failed ? "nothing" : status,
      lines,
      options,
      output,
      model,
      failed,
      unsure,
    });
  }

  #noticeUndo(): void {
    if (!this.#last || Date.now() - this.#last.at > REGRET_MS) return;
    const { entry } = this.#last;
    if (this.store.scene !== this.scenes.get(entry)) return;
    this.#last = undefined;
    this.amend(entry, { failed: true, undone: true });
  }

  #save(): void {
    const finished = this.log.filter(({ status }) => status !== "working");
    const text = JSON.stringify({ version: 1, entries: finished });
    save("localStorage", "studio", "log", finished.length ? text : undefined);
    this.changed();
  }
}

function readLog(): Entry[] {
  try {
    const { entries } = JSON.parse(recall("localStorage", "studio", "log") ?? "");
    return entries.map((entry: Entry) => ({ ...entry, options: undefined }));
  } catch {
    return [];
  }
}
