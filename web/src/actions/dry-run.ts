/** For `tabside tune`: runs training cases through the assistant and the app's handlers. */

import { errorMessage } from "../shared/errors";
import { AppAssistant } from "./assistant";
import type { AnyApp } from "./dispatch";
import { writeTerse } from "./notation";
import { parseCalls } from "./parse";
import { referenceKeys } from "./references";
import { Things } from "./things";
import { isSpan, labelledInCommand } from "./tuned";
import type { Call, Outcome, Snapshot, Tool, Vocabulary } from "./types";

/** Opens a throwaway copy of the app in the given state. */
export type OpenApp = (state: unknown) => Omit<AnyApp, "vocabulary">;

interface TrainingCase {
  state: number;
  say: string;
  /** Text if they come from a corrected report. */
  calls: Call[] | string;
  /** The ids of things that the calls must reach. */
  meant: string[];
  /** Whether it describes a thing that may not exist, so that a question is a right outcome. */
  vague: boolean;
}

type CaseResult = { prompt: string; output: string } | { fault: string };

/** An app may make up new ids whenever it opens, so cases know a thing by its place in the list. */
const placeId = (at: number) => `\n${at}`;
const withId = (value: unknown, { all }: Things) =>
  all.find(({ id }, at) => value === placeId(at) || value === id);

export class DryRun {
  constructor(
    private readonly open: OpenApp,
    private readonly vocabulary: Vocabulary<Record<string, never>>,
    /** As JSON, so that each case gets a copy to change. */
    private readonly states: string[],
  ) {}

  snapshots(): Snapshot[] {
    return this.states.map((_, state) => {
      const { things = [] } = this.#opened(state).snapshot?.() ?? {};
      return { things: things.map((thing, at) => ({ ...thing, id: placeId(at) })) };
    });
  }

  async check(cases: TrainingCase[]): Promise<CaseResult[]> {
    const results: CaseResult[] = [];
    for (const each of cases) {
      results.push(await this.#check(each).catch((error) => ({ fault: errorMessage(error) })));
    }
    return results;
  }

  #opened(state: number) {
    return this.open(JSON.parse(this.states[state] ?? "") ?? undefined);
  }

  async #check(trainingCase: TrainingCase): Promise<CaseResult> {
    const { vocabulary } = this;
    const app = this.#opened(trainingCase.state);
    const things = new Things(app.snapshot?.() ?? { things: [] });
    const output = expectedOutput(trainingCase, things, vocabulary.tools);
    const assistant = new AppAssistant({
      ...app,
      vocabulary,
      confirm: () => true,
      translate: false,
    });
    let prompt = "";
    assistant.full = true;
    // A stand-in model returns the expected output, so that the rest runs as it would for real.
    assistant.model = {
      tunedFor: vocabulary.hash,
      async generate({ messages }) {
        prompt = messages[0]?.content ?? "";
        return { text: output };
      },
      async close() {},
    };
    const fault = faultIn(await assistant.say(trainingCase.say), trainingCase, things);
    return fault ? { fault } : { prompt, output };
  }
}

/** The calls as the model should write them, with a labelled thing as its number in the prompt. */
function expectedOutput({ calls, say }: TrainingCase, things: Things, tools: Tool[]): string {
  const shown = labelledInCommand(say, things);
  const lines = (typeof calls === "string" ? parseCalls(calls, tools) : calls).map((call) => {
    const tool = tools.find(({ name }) => name === call.name);
    const references = tool ? referenceKeys(tool, call) : [];
    const entries = Object.entries(tool?.inputSchema.properties ?? {}).flatMap(([key, schema]) => {
      const value = call.arguments[key];
      if (value === undefined) return [];
      if (references.includes(key)) {
        const thing = withId(value, things);
        if (thing && !shown.includes(thing)) {
          throw new Error("A call gives the id of a thing whose label is not in the command.");
        }
        return [[key, thing ? String(shown.indexOf(thing) + 1) : value]];
      }
      const { type, enum: choices, pattern } = schema.items ?? schema;
      const texts = type === "string" && !choices && !pattern ? [value].flat().map(String) : [];
      if (!texts.every((text) => isSpan(say, text)))
        throw new Error(`${key} is not in the command.`);
      return [[key, value]];
    });
    const unknown = Object.keys(call.arguments).find((key) => !entries.some(([k]) => k === key));
    if (unknown) throw new Error(`${call.name} has no argument ${unknown}.`);
    return writeTerse({ name: call.name, arguments: Object.fromEntries(entries) }, tools);
  });
  return lines.join("\n");
}

function faultIn(
  { status, message, calls, output }: Outcome,
  { meant, vague }: TrainingCase,
  things: Things,
) {
  // A model declines by writing "nothing" or "cannot", which is then the outcome's status too.
  const declinedAsExpected = status === output;
  if (declinedAsExpected || (status === "ask" && vague)) return undefined;
  if (status !== "done") return message;
  const reached = calls.flatMap((call) => Object.values(call.arguments));
  const missed = meant.some((id) => !reached.includes(withId(id, things)?.id));
  return missed ? "It reached another thing." : undefined;
}
