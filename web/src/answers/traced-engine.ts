/** The pipeline's use of an engine: within its context, and on the record. */

import type { Engine, Message, Prompt } from "../models/engines/engine";
import { EngineError } from "../models/errors";
import type { Step } from "../shared/api";

export class Model {
  readonly trace: Step[] = [];

  constructor(
    readonly engine: Engine,
    readonly signal: AbortSignal,
  ) {}

  async fits(messages: Message[], maxTokens: number): Promise<boolean> {
    const room = this.engine.writer.context - maxTokens;
    // Counting takes time, and no token is shorter than a byte.
    if (new Blob([JSON.stringify(messages)]).size <= room) return true;
    return (await this.engine.countTokens(messages)) <= room;
  }

  /** The step has a fault if there is no usable text. Only a dead or stopped engine rejects. */
  async run(pass: Step["pass"], prompt: Prompt): Promise<Step> {
    const step: Step = { pass, text: "" };
    this.trace.push(step);
    const started = performance.now();
    try {
      const { text, finish, ...counters } = await this.engine.generate(prompt, this.signal);
      const cut = finish === "length" || (!finish && counters.outputTokens === prompt.maxTokens);
      return Object.assign(step, { text, ...counters }, cut && { fault: "length" });
    } catch (error) {
      if (error instanceof EngineError || this.signal.aborted) throw error;
      return Object.assign(step, { fault: `failed: ${(error as Error).message}` });
    } finally {
      step.ms = Math.round(performance.now() - started);
    }
  }
}
