/** Unloads an engine that is idle or broken, and reloads it when it is next needed. */

import { untilAborted } from "../../shared/abort";
import type { Writer } from "../../shared/api";
import { EngineError } from "../errors";
import type { ChatMessage, Engine, OnText, Prompt } from "./engine";

export const IDLE_MS = 10 * 60 * 1000;

export class OnDemandEngine implements Engine {
  readonly writer: Writer;
  readonly fallback?: string;
  readonly verify: Engine["verify"];
  readonly #end = new AbortController();
  #loaded?: Promise<Engine>;
  #calls = 0;
  #timer?: ReturnType<typeof setTimeout>;

  constructor(
    first: Engine,
    private readonly reload: (signal: AbortSignal) => Promise<Engine>,
  ) {
    this.writer = first.writer;
    this.fallback = first.fallback;
    this.verify =
      first.verify &&
      ((claim, signal) =>
        this.#use((engine) => (engine as Required<Engine>).verify(claim, signal)));
    this.#loaded = Promise.resolve(first);
    this.#unloadWhenIdle();
  }

  generate(prompt: Prompt, signal: AbortSignal, onText?: OnText) {
    return untilAborted(
      this.#use((engine) => engine.generate(prompt, signal, onText)),
      signal,
    );
  }

  countTokens(messages: ChatMessage[]) {
    return this.#use((engine) => engine.countTokens(messages));
  }

  async close(): Promise<void> {
    this.#end.abort(new EngineError("crashed", "The model was closed."));
    await this.#unload();
  }

  async #use<T>(work: (engine: Engine) => Promise<T>): Promise<T> {
    this.#end.signal.throwIfAborted();
    clearTimeout(this.#timer);
    this.#calls++;
    this.#loaded ??= this.reload(this.#end.signal);
    const loaded = this.#loaded;
    try {
      return await work(await loaded);
    } catch (error) {
      if (error instanceof EngineError && loaded === this.#loaded) void this.#unload();
      throw error;
    } finally {
      if (--this.#calls === 0) this.#unloadWhenIdle();
    }
  }

  #unloadWhenIdle(): void {
    if (!this.#end.signal.aborted) this.#timer = setTimeout(() => this.#unload(), IDLE_MS);
  }

  async #unload(): Promise<void> {
    const loaded = this.#loaded;
    this.#loaded = undefined;
    clearTimeout(this.#timer);
    await loaded?.then((engine) => engine.close()).catch(() => {});
  }
}
