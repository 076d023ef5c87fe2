/** Runs the verifier on the GPU if it is right there, or else on wasm. */

import type { Device } from "../engines/engine";
import { EngineError } from "../errors";
import type { Backend, Claim, EncoderFiles, Verdict } from "./protocol";
import { EncoderWorker } from "./worker-client";

const KNOWN = {
  context: "When are you open?",
  evidence: ["# Hours", "We open at nine on Monday."],
};
/** In logits, between a copy of the evidence and its opposite. */
const LEAST_GAP = 2;

export class Verifier {
  readonly #worker = new EncoderWorker();

  private constructor(private readonly frame: number[]) {}

  static load(files: EncoderFiles, frame: number[], device: Device, signal: AbortSignal) {
    const start = (backend: Backend) => new Verifier(frame).#start(files, backend, signal);
    return device === "gpu" ? start("webgpu").catch(() => start("wasm")) : start("wasm");
  }

  async verify(claim: Claim, signal: AbortSignal): Promise<Verdict> {
    const call = { type: "verify", frame: this.frame, ...claim } as const;
    const [score = 0, ...marks] = await this.#worker.call(call, signal);
    return { score, marks };
  }

  close(): void {
    this.#worker.close();
  }

  /** Some GPUs return plausible but wrong numbers, so two known claims are checked. */
  async #start(verifier: EncoderFiles, backend: Backend, signal: AbortSignal): Promise<Verifier> {
    try {
      await this.#worker.call({ type: "load", backend, models: { verifier } }, signal);
      const score = async (text: string) => (await this.verify({ ...KNOWN, text }, signal)).score;
      const gap = (await score("We open at nine on Monday.")) - (await score("We never open."));
      if (gap > LEAST_GAP) return this;
      throw new EngineError("mismatch", `The verifier computes wrongly on ${backend}.`);
    } catch (error) {
      this.close();
      throw error;
    }
  }
}
