/** Asks the model what a command means, and retries if its calls do not match the words. */

import { errorMessage } from "../shared/errors";
import { outcome } from "./dispatch";
import { type GroundedCalls, ground } from "./ground";
import { parseCalls } from "./parse";
import { buildPrompt, type CommandRequest } from "./prompt";
import { correctReferences } from "./references";
import type { Call, Model, Outcome, Tool } from "./types";

export const MAX_TOKENS = 260;
export const CANNOT = "I can’t do that here.";
export const NOTHING = "There was nothing to do.";
export const CUT_OFF = "The model’s reply was cut off. Ask for less at once.";

type Refusal = { output: string; outcome: Outcome };
export type Decision = Refusal | { output: string; calls: Call[]; unsure?: boolean };

export async function decide(
  request: CommandRequest,
  model: Model,
  signal: AbortSignal,
): Promise<Decision> {
  const { command, tools, things } = request;

  async function attempt(
    allowed: Tool[],
    forceCall = false,
  ): Promise<Refusal | ({ output: string } & GroundedCalls)> {
    const prompt = { ...buildPrompt(request, allowed, forceCall), maxTokens: MAX_TOKENS };
    const { text: output, finish } = await model.generate(prompt, signal);
    const end = (status: Outcome["status"], why: string) => ({
      output,
      outcome: outcome(status, why),
    });
    if (finish === "length") return end("failed", CUT_OFF);
    let calls: Call[];
    try {
      calls = parseCalls(output, tools);
    } catch (error) {
      return end("failed", `The model’s reply could not be read. ${errorMessage(error)}`);
    }
    if (calls.some(({ name }) => name === "nothing")) return end("nothing", NOTHING);
    if (calls.some((call) => !tools.some(({ name }) => name === call.name))) {
      return end("cannot", CANNOT);
    }
    return { output, ...ground(request, calls) };
  }

  let best = await attempt(tools);
  if ("outcome" in best) return best;
  if (best.mismatches && best.alternatives.length) {
    const second = await attempt(best.alternatives, best.used > 0);
    // A call with no values has no mismatches, so the retry must also use the user's words.
    if (
      "calls" in second &&
      second.mismatches < best.mismatches &&
      second.used >= Math.max(1, best.used - 1)
    )
      best = second;
  }
  if (!best.calls.length) return { output: best.output, outcome: outcome("cannot", CANNOT) };
  return { output: best.output, calls: correctReferences(command, best.calls, tools, things) };
}
