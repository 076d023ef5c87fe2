/** Resolves references such as "it" or "all circles" to the app's things. */

import { contentWords, countMatches, IT, isPronoun, type Things } from "./things";
import type { Call, Thing, Tool } from "./types";
import { hasWord, isSameWord, without, words } from "./words";

export const SEVERAL = /^(all |everything\b)/;

/** A reference that fits no thing, or several. */
export class UnclearReference extends Error {
  readonly options: string[];

  constructor(
    readonly reference: string,
    things: Things,
    readonly matches: Thing[],
  ) {
    const options = (matches.length ? matches : things.all).slice(-8).map((t) => things.name(t));
    const missing = `I can’t find “${reference}”.${options.length ? " Which do you mean?" : ""}`;
    const vague = options.length ? "Which one do you mean?" : "There is nothing here yet.";
    super(matches.length || reference === IT ? vague : missing);
    this.options = options;
  }
}

export const referenceKeys = (tool: Tool, call: Call): string[] =>
  Object.keys(call.arguments).filter((key) => tool.inputSchema.properties?.[key]?.["x-ref"]);

/**
 * `recent` holds the things that the command last made or changed, which later calls likely mean.
 */
export function resolveReference(
  reference: string,
  things: Things,
  recent: Thing[],
  among = things.all,
): Thing[] {
  const [whole = "", ...exceptions] = reference.split(" except ");
  const named = among.some((thing) => things.name(thing) === reference);
  if (exceptions.length && SEVERAL.test(whole) && !named) {
    const all = whole === "everything" ? among : things.matching(whole, among);
    return allBut(all, exceptions, things, recent);
  }
  if (reference === IT && recent.length) return recent;
  if (reference === IT && things.it) return [things.it];
  const matches =
    reference === IT && among.length === 1 ? among : things.matching(reference, among);
  const [only, ...more] = matches;
  if (only && !more.length) return [only];
  if (reference === "everything" && things.all.length) return things.all;
  if (only && /^all /.test(reference)) return matches;
  if (things.it && /^this /.test(reference) && matches.includes(things.it)) return [things.it];
  const meant = matches.filter((thing) => recent.some(({ id }) => id === thing.id));
  if (meant.length) return meant;
  throw new UnclearReference(reference, things, matches);
}

/** Leaves out everything that an exception may mean. Throws if one matches nothing. */
function allBut(whole: Thing[], exceptions: string[], things: Things, recent: Thing[]): Thing[] {
  const excluded = exceptions.flatMap((exception) => {
    const meant =
      exception === IT
        ? whole.filter((thing) => thing === things.it || recent.some(({ id }) => id === thing.id))
        : [exception, `all ${exception}`].flatMap((phrase) => things.matching(phrase, whole));
    // Not `UnclearReference`: the user's answer to that would replace the whole reference.
    if (!meant.length) throw new Error(`I can’t find “${exception}” to leave out.`);
    return meant;
  });
  const rest = whole.filter((thing) => !excluded.includes(thing));
  if (!rest.length) throw new Error("There is nothing else.");
  return rest;
}

/**
 * Matching words picks a thing more reliably than a small model does. So when a command is about
 * one thing and its words say which, they overrule the model.
 */
export function correctReferences(
  command: string,
  calls: Call[],
  tools: Tool[],
  things: Things,
): Call[] {
  const steps = calls.map((call) => {
    const tool = tools.find(({ name }) => name === call.name);
    return { call, creates: tool?.creates, keys: tool ? referenceKeys(tool, call) : [] };
  });
  const chosen = steps.flatMap(({ call, keys }) => keys.map((key) => String(call.arguments[key])));
  const [first] = chosen;
  const lastUse = steps.findLastIndex(({ keys }) => keys.length);
  const single =
    chosen.every((each) => each === first || each === IT) &&
    steps.every(({ keys, creates }, at) => keys.length < 2 && !(creates && at < lastUse));
  if (first === undefined || !single || SEVERAL.test(first)) return calls;

  const values = steps.flatMap(({ call, keys }) =>
    Object.entries(call.arguments).flatMap(([key, value]) => (keys.includes(key) ? [] : [value])),
  );
  const meant = referenceFromWords(
    without(words(command), words(values.join(" "))),
    first,
    things,
    values.length > 0,
  );
  return replaceReference(calls, tools, first, meant);
}

export function replaceReference(calls: Call[], tools: Tool[], from: string, to: string): Call[] {
  return calls.map((call) => {
    const tool = tools.find(({ name }) => name === call.name);
    const args = { ...call.arguments };
    for (const key of tool ? referenceKeys(tool, call) : []) if (args[key] === from) args[key] = to;
    return { ...call, arguments: args };
  });
}

function referenceFromWords(
  command: string[],
  chosen: string,
  things: Things,
  edits: boolean,
): string {
  const said = contentWords(command);
  const kinds = things.kinds.filter((kind) => hasWord(said, kind));
  const pronoun = command.some(isPronoun);
  if (!kinds.length && chosen === IT && pronoun) return IT;

  const ofKind = things.all.filter((thing) => countMatches(kinds, thing));
  const [sole, second] = things.all;
  // If there is only one thing, edit it even under a wrong name, but never delete it.
  if (kinds[0] && !ofKind.length)
    return edits && sole && !sole.label && !second ? sole.id : kinds[0];
  const candidates = ofKind.length ? ofKind : things.all;
  const most = Math.max(1, ...candidates.map((thing) => countMatches(said, thing)));
  const best = candidates.filter((thing) => countMatches(said, thing) === most);
  const [one] = best;
  if (!one) return pronoun && things.it ? IT : chosen;
  if (best.length === 1) return one.id;
  if (best.some(({ kind }) => kind !== one.kind)) return chosen;

  const shared = said.filter((word) => best.every((thing) => countMatches([word], thing)));
  const several = said.some((word) => word !== one.kind && isSameWord(word, one.kind));
  if (several) return `all ${shared.join(" ")}`;
  const pointing = command.includes("this") || command.includes("that");
  return pointing && things.it && best.includes(things.it) ? IT : shared.join(" ") || chosen;
}
