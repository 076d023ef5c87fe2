/** The conversation with the assistant, and its log, which stays in this browser. */

import type { Assistant, Offer, Outcome } from "../actions/types";
import { EngineError } from "../models/errors";
import { errorMessage } from "../shared/errors";
import { Observable } from "../shared/observable";
import { Queue } from "../shared/queue";
import { readSetting, saveSetting } from "../shared/storage";
import { keyOf, type StudioModels } from "./models";
import { type SceneStore, samePicture } from "./scene/store";
import type { Scene } from "./scene/types";

const LOG_LENGTH = 100;
/** An undo this soon after a command marks the command as failed. */
const QUICK_UNDO_MS = 20_000;
const STRUGGLING = { failures: 3, among: 5 };

export interface LogEntry {
  command: string;
  status: Outcome["status"] | "working" | "stopped";
  lines: string[];
  options?: string[];
  output?: string;
  model?: string;
  /** The command failed, changed nothing or was undone at once. */
  failed?: boolean;
  unsure?: boolean;
  undone?: boolean;
  reported?: boolean;
}

export class Chat extends Observable {
  log: LogEntry[] = readLog();
  /** The scene before each command of this visit, for reporting that command. */
  readonly scenes = new WeakMap<LogEntry, Scene>();
  #attempts: LogEntry[] = [];
  #last?: { entry: LogEntry; at: number };
  #stopper = new AbortController();
  readonly #queue = new Queue();

  constructor(
    private readonly store: SceneStore,
    private readonly assistant: Assistant,
    private readonly models: StudioModels,
  ) {
    super();
    store.subscribe(() => this.#noticeUndo());
  }

  get busy(): boolean {
    return this.log.some(({ status }) => status === "working");
  }

  get struggling(): boolean {
    const failures = this.#attempts.slice(-STRUGGLING.among).filter(({ failed }) => failed);
    return failures.length >= STRUGGLING.failures || Boolean(this.#attempts.at(-1)?.unsure);
  }

  say(command: string): Promise<Outcome> {
    const entry: LogEntry = { command, status: "working", lines: [] };
    const { signal } = this.#stopper;
    this.log = [...this.log, entry].slice(-LOG_LENGTH);
    this.changed();
    return this.#queue.add(() => this.#execute(entry, signal));
  }

  stop(): void {
    if (this.busy) this.models.stop();
    this.#stopper.abort();
    this.#stopper = new AbortController();
  }

  /** Moves to a larger model and tries the last failure again. The cloud gets the conversation. */
  async handOver(offer: Offer): Promise<void> {
    const failure = this.#attempts.findLast(({ failed }) => failed);
    this.dismissHandOver();
    this.models.choose(keyOf(offer));
    if (failure) await this.say(failure.command);
  }

  dismissHandOver(): void {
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

  updateEntry(entry: LogEntry, changes: Partial<LogEntry>): void {
    Object.assign(entry, changes);
    this.#save();
  }

  async #execute(entry: LogEntry, signal: AbortSignal): Promise<Outcome> {
    try {
      signal.throwIfAborted();
      await this.models.require(signal);
      const before = this.store.scene;
      this.scenes.set(entry, before);
      const outcome = await this.assistant.say(entry.command, { signal });
      this.#record(entry, outcome, samePicture(before, this.store.scene));
      return outcome;
    } catch (error) {
      if (error instanceof EngineError) this.models.drop();
      if (signal.aborted || (error as Error).name === "AbortError") {
        this.updateEntry(entry, { status: "stopped", lines: ["Stopped."] });
      } else {
        this.#attempts.push(entry);
        this.updateEntry(entry, { status: "failed", lines: [errorMessage(error)], failed: true });
      }
      throw error;
    }
  }

  #record(entry: LogEntry, outcome: Outcome, unchanged: boolean): void {
    const { status, message, calls, results, options, output, unsure } = outcome;
    const readOnly = calls.some(({ name }) => name === "export" || name === "read_scene");
    const failed = unchanged && !readOnly;
    const sentences = results.filter((result) => typeof result === "string");
    const done = status === "done";
    const lines =
      done && failed ? ["That changed nothing."] : sentences.length ? sentences : [message];
    const model = this.models.chosen?.label;
    this.#attempts.push(entry);
    this.#last = unchanged ? undefined : { entry, at: Date.now() };
    this.updateEntry(entry, {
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
    if (!this.#last || Date.now() - this.#last.at > QUICK_UNDO_MS) return;
    const { entry } = this.#last;
    if (this.store.scene !== this.scenes.get(entry)) return;
    this.#last = undefined;
    this.updateEntry(entry, { failed: true, undone: true });
  }

  #save(): void {
    const finished = this.log.filter(({ status }) => status !== "working");
    const text = JSON.stringify({ version: 1, entries: finished });
    saveSetting("localStorage", "studio", "log", finished.length ? text : undefined);
    this.changed();
  }
}

function readLog(): LogEntry[] {
  try {
    const { entries } = JSON.parse(readSetting("localStorage", "studio", "log") ?? "");
    return entries.map((entry: LogEntry) => ({ ...entry, options: undefined }));
  } catch {
    return [];
  }
}
