/** For `tabside tune`: runs training cases through the real assistant and the app's own handlers. */

import { describe } from "../shared/errors";
import { AppAssistant } from "./assistant";
import type { AnyApp } from "./dispatch";
import { tersely } from "./notation";
import { parseCalls } from "./parse";
import { referenceKeys } from "./references";
import { Things } from "./things";
import { isSpan, labelled } from "./tuned";
import type { Call, Outcome, Snapshot, Tool, Vocabulary } from "./types";

/** Opens a throwaway copy of the app in the given state. */
export type Open = (state: unknown) => Omit<AnyApp, "vocabulary">;

interface Case {
  state: number;
  say: string;
  /** A reviewer writes them as text. */
  calls: Call[] | string;
  /** The ids of things that the calls must reach. */
  meant: string[];
  /** Whether it describes a thing that may not exist, so that a question is a right outcome. */
  vague: boolean;
}

type Verdict = { prompt: string; output: string } | { fault: string };

/** An app may make up new ids whenever it opens, so cases know a thing by its place in the list. */
const placeId = (at: number) => `\n${at}`;
const withId = (value: unknown, { all }: Things) =>
  all.find(({ id }, at) => value === placeId(at) || value === id);

export class Rehearsal {
  constructor(
    private readonly open: Open,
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

  async check(cases: Case[]): Promise<Verdict[]> {
    const verdicts: Verdict[] = [];
    for (const each of cases) {
      verdicts.push(await this.#check(each).catch((error) => ({ fault: describe(error) })));
    }
    return verdicts;
  }

  #opened(state: number) {
    return this.open(JSON.parse(this.states[state] ?? "") ?? undefined);
  }

  async #check(given: Case): Promise<Verdict> {
    const { vocabulary } = this;
    const app = this.#opened(given.state);
    const things = new Things(app.snapshot?.() ?? { things: [] });
    const output = written(given, things, vocabulary.tools);
    const assistant = new AppAssistant({
      ...app,
      vocabulary,
      confirm: () => true,
      translate: false,
    });
    let prompt = "";
    assistant.full = true;
    // The reply that is to be learnt takes the model's place.
    assistant.model = {
      tunedFor: vocabulary.hash,
      async generate({ messages }) {
        prompt = messages[0]?.content ?? "";
        return { text: output };
      },
      async close() {},
    };
    const fault = faultIn(await assistant.say(given.say), given, things);
    return fault ? { fault } : { prompt, output };
  }
}

/** The calls as the model should write them, with a labelled thing as its number in the prompt. */
function written({ calls, say }: Case, things: Things, tools: Tool[]): string {
  const shown = labelled(say, things);
  const lines = (typeof calls === "string" ? parseCalls(calls, tools) : calls).map((call) => {
    const tool = tools.find(({ name }) => name === call.name);
    const references = tool ? referenceKeys(tool, call) : [];
    const entries = Object.entries(tool?.inputSchema.properties ?? {}).flatMap(([key, schema]) => {
      const value = call.arguments[key];
      if (value === undefined) return [];
      if (references.includes(key)) {
        const thing = withId(value, things);
        if (thing && !shown.includes(thing)) throw new Error("An id is for a label that is said.");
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
    return tersely({ name: call.name, arguments: Object.fromEntries(entries) }, tools);
  });
  return lines.join("\n");
}

function faultIn(
  { status, message, calls, output }: Outcome,
  { meant, vague }: Case,
  things: Things,
) {
  if (status === output || (status === "ask" && vague)) return undefined;
  if (status !== "done") return message;
  const reached = calls.flatMap((call) => Object.values(call.arguments));
  const missed = meant.some((id) => !reached.includes(withId(id, things)?.id));
  return missed ? "It reached another thing." : undefined;
}
