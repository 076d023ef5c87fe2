/** Wraps an engine to check that prompts fit its context, and to record each call. */

import type { Claim, Verdict } from "../models/encoders/protocol";
import type { ChatMessage, Engine, Prompt } from "../models/engines/engine";
import { EngineError } from "../models/errors";
import type { Step } from "../shared/api";

export class TracedEngine {
  readonly trace: Step[] = [];

  constructor(
    readonly engine: Engine,
    readonly signal: AbortSignal,
  ) {}

  async fits(messages: ChatMessage[], maxTokens: number): Promise<boolean> {
    const room = this.engine.writer.context - maxTokens;
    // Counting takes time, and no token is shorter than a byte.
    if (new Blob([JSON.stringify(messages)]).size <= room) return true;
    return (await this.engine.countTokens(messages)) <= room;
  }

  verify(claim: Claim): Promise<Verdict> {
    if (!this.engine.verify) throw new Error(`${this.engine.writer.label} has no verifier.`);
    return this.engine.verify(claim, this.signal);
  }

  /**
   * The step has a fault if it gave no usable text. Rejects only if the engine died or was stopped.
   */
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
