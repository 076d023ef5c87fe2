/** Frees an engine that is idle or broken, and starts it again from its files when next needed. */

import { untilAborted } from "../../shared/abort";
import type { Writer } from "../../shared/api";
import { EngineError } from "../errors";
import type { Engine, Message, Prompt } from "./engine";

export const IDLE_MS = 10 * 60 * 1000;

export class RestingEngine implements Engine {
  readonly writer: Writer;
  readonly #end = new AbortController();
  #awake?: Promise<Engine>;
  #calls = 0;
  #timer?: ReturnType<typeof setTimeout>;

  constructor(
    first: Engine,
    private readonly wake: (signal: AbortSignal) => Promise<Engine>,
  ) {
    this.writer = first.writer;
    this.#awake = Promise.resolve(first);
    this.#restLater();
  }

  generate(prompt: Prompt, signal: AbortSignal) {
    return untilAborted(
      this.#use((engine) => engine.generate(prompt, signal)),
      signal,
    );
  }

  countTokens(messages: Message[]) {
    return this.#use((engine) => engine.countTokens(messages));
  }

  async close(): Promise<void> {
    this.#end.abort(new EngineError("crashed", "The model was closed."));
    await this.#rest();
  }

  async #use<T>(work: (engine: Engine) => Promise<T>): Promise<T> {
    this.#end.signal.throwIfAborted();
    clearTimeout(this.#timer);
    this.#calls++;
    this.#awake ??= this.wake(this.#end.signal);
    const awake = this.#awake;
    try {
      return await work(await awake);
    } catch (error) {
      if (error instanceof EngineError && awake === this.#awake) void this.#rest();
      throw error;
    } finally {
      if (--this.#calls === 0) this.#restLater();
    }
  }

  #restLater(): void {
    if (!this.#end.signal.aborted) this.#timer = setTimeout(() => this.#rest(), IDLE_MS);
  }

  async #rest(): Promise<void> {
    const awake = this.#awake;
    this.#awake = undefined;
    clearTimeout(this.#timer);
    await awake?.then((engine) => engine.close()).catch(() => {});
  }
}
