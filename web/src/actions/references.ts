/** Deciding which things a command's references mean. */

import { IT, isPronoun, mentions, type Things, telling } from "./things";
import type { Call, Thing, Tool } from "./types";
import { alike, includes, without, words } from "./words";

export const SEVERAL = /^(all |everything\b)/;

/** A reference that fits no thing, or several. */
export class Unclear extends Error {
  readonly options: string[];

  constructor(
    readonly reference: string,
    things: Things,
    readonly fitting: Thing[],
  ) {
    const options = (fitting.length ? fitting : things.all).slice(-8).map((t) => things.name(t));
    const missing = `I can’t find “${reference}”.${options.length ? " Which do you mean?" : ""}`;
    const vague = options.length ? "Which one do you mean?" : "There is nothing here yet.";
    super(fitting.length || reference === IT ? vague : missing);
    this.options = options;
  }
}

export const referenceKeys = (tool: Tool, call: Call): string[] =>
  Object.keys(call.arguments).filter((key) => tool.inputSchema.properties?.[key]?.["x-ref"]);

/** `recent` is what the command last made or touched, which is what it is likely to go on about. */
export function resolve(
  reference: string,
  things: Things,
  recent: Thing[],
  among = things.all,
): Thing[] {
  const [whole = "", ...exceptions] = reference.split(" except ");
  const named = among.some((thing) => things.name(thing) === reference);
  if (exceptions.length && SEVERAL.test(whole) && !named) {
    const all = whole === "everything" ? among : things.fitting(whole, among);
    return allBut(all, exceptions, things, recent);
  }
  if (reference === IT && recent.length) return recent;
  if (reference === IT && things.it) return [things.it];
  const fitting = reference === IT && among.length === 1 ? among : things.fitting(reference, among);
  const [only, ...more] = fitting;
  if (only && !more.length) return [only];
  if (reference === "everything" && things.all.length) return things.all;
  if (only && /^all /.test(reference)) return fitting;
  if (things.it && /^this /.test(reference) && fitting.includes(things.it)) return [things.it];
  const meant = fitting.filter((thing) => recent.some(({ id }) => id === thing.id));
  if (meant.length) return meant;
  throw new Unclear(reference, things, fitting);
}

/** An exception spares all that it may mean. One that means nothing must not leave the whole. */
function allBut(whole: Thing[], exceptions: string[], things: Things, recent: Thing[]): Thing[] {
  const spared = exceptions.flatMap((exception) => {
    const meant =
      exception === IT
        ? whole.filter((thing) => thing === things.it || recent.some(({ id }) => id === thing.id))
        : [exception, `all ${exception}`].flatMap((phrase) => things.fitting(phrase, whole));
    // Not `Unclear`, whose answer would take the place of the whole reference.
    if (!meant.length) throw new Error(`I can’t find “${exception}” to leave out.`);
    return meant;
  });
  const rest = whole.filter((thing) => !spared.includes(thing));
  if (!rest.length) throw new Error("There is nothing else.");
  return rest;
}

/**
 * A small model picks among names less well than code matches words. So where a command is about
 * one thing and its words say which, they overrule the model.
 */
export function heed(command: string, calls: Call[], tools: Tool[], things: Things): Call[] {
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
  const meant = pointedAt(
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

function pointedAt(command: string[], chosen: string, things: Things, edits: boolean): string {
  const said = telling(command);
  const kinds = things.kinds.filter((kind) => includes(said, kind));
  const pronoun = command.some(isPronoun);
  if (!kinds.length && chosen === IT && pronoun) return IT;

  const ofKind = things.all.filter((thing) => mentions(kinds, thing));
  const [sole, second] = things.all;
  // With one thing alone, a wrong name for it leaves no doubt, unless it is to be deleted.
  if (kinds[0] && !ofKind.length)
    return edits && sole && !sole.label && !second ? sole.id : kinds[0];
  const candidates = ofKind.length ? ofKind : things.all;
  const most = Math.max(1, ...candidates.map((thing) => mentions(said, thing)));
  const best = candidates.filter((thing) => mentions(said, thing) === most);
  const [one] = best;
  if (!one) return pronoun && things.it ? IT : chosen;
  if (best.length === 1) return one.id;
  if (best.some(({ kind }) => kind !== one.kind)) return chosen;

  const shared = said.filter((word) => best.every((thing) => mentions([word], thing)));
  const several = said.some((word) => word !== one.kind && alike(word, one.kind));
  if (several) return `all ${shared.join(" ")}`;
  const pointing = command.includes("this") || command.includes("that");
  return pointing && things.it && best.includes(things.it) ? IT : shared.join(" ") || chosen;
}
