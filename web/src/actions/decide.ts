/** Asks the model what a command means, and once more if its calls do not match the user's words. */

import { describe } from "../shared/errors";
import { outcome } from "./dispatch";
import { ground, type Reading } from "./ground";
import { parseCalls } from "./parse";
import { buildPrompt, type Request } from "./prompt";
import { heed } from "./references";
import type { Call, Model, Outcome, Tool } from "./types";

export const MAX_TOKENS = 260;
export const CANNOT = "I can’t do that here.";
export const NOTHING = "There was nothing to do.";
export const CUT_OFF = "The model’s reply was cut off. Ask for less at once.";

type Refusal = { output: string; outcome: Outcome };
export type Decision = Refusal | { output: string; calls: Call[]; unsure?: boolean };

export async function decide(
  request: Request,
  model: Model,
  signal: AbortSignal,
): Promise<Decision> {
  const { command, tools, things } = request;

  async function attempt(
    allowed: Tool[],
    insist = false,
  ): Promise<Refusal | ({ output: string } & Reading)> {
    const prompt = { ...buildPrompt(request, allowed, insist), maxTokens: MAX_TOKENS };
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
      return end("failed", `The model’s reply could not be read. ${describe(error)}`);
    }
    if (calls.some(({ name }) => name === "nothing")) return end("nothing", NOTHING);
    if (calls.some((call) => !tools.some(({ name }) => name === call.name))) {
      return end("cannot", CANNOT);
    }
    return { output, ...ground(request, calls) };
  }

  let best = await attempt(tools);
  if ("outcome" in best) return best;
  if (best.flaws && best.others.length) {
    const second = await attempt(best.others, best.used > 0);
    // A call without values has no flaws, and is no better for that.
    if ("calls" in second && second.flaws < best.flaws && second.used >= Math.max(1, best.used - 1))
      best = second;
  }
  if (!best.calls.length) return { output: best.output, outcome: outcome("cannot", CANNOT) };
  return { output: best.output, calls: heed(command, best.calls, tools, things) };
}
