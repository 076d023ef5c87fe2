/** Prompts a model from `tabside tune`, and reads its reply. */

import { isFunctionWord } from "../shared/text/terms";
import { CANNOT, CUT_OFF, type Decision, MAX_TOKENS, NOTHING } from "./decide";
import { outcome } from "./dispatch";
import { grammarOf, MAX_CALLS, NO_CALL } from "./notation";
import { referenceKeys, SEVERAL } from "./references";
import { readTerse } from "./terse";
import { IT, type Things } from "./things";
import type { Call, Model, Thing, Tool, Vocabulary } from "./types";
import { hasWord, oneLine, words } from "./words";

const MAX_LABELS = 3;
/** Below this probability of its whole reply, the model is wrong more often than right. */
const MIN_CONFIDENCE = 0.5;
/** The least confidence for a retry, made when the first reply named a missing thing. */
const MIN_RETRY_CONFIDENCE = 0.005;
const FREE_TEXT = /"\\"" char\{\d+,\d+\} "\\""/g;
/** A word, or one character of a script that has no spaces. */
const PIECE = /(?:(?![\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Thai}])[\p{L}\p{N}]|\p{M})+|\S/gu;

/** The things whose labels share words with the command, the best first. */
export function labelledInCommand(command: string, things: Things): Thing[] {
  const said = words(command);
  const overlap = (label: string[]) => {
    const shared = label.filter((word) => hasWord(said, word));
    const content = shared.filter((word) => !isFunctionWord(word, "en")).length;
    const share = shared.length / label.length;
    return content || share === 1 ? content + share : 0;
  };
  return things.all
    .map((thing) => ({ thing, weight: overlap(words(thing.label ?? "")) }))
    .filter(({ weight }) => weight)
    .sort((a, b) => b.weight - a.weight)
    .slice(0, MAX_LABELS)
    .map(({ thing }) => thing);
}

/**
 * A tuned model knows the tools, so its prompt is only the command and any labels that the command
 * may mean. It describes other things in words, and code finds them.
 */
export function tunedPrompt(
  command: string,
  things: Things,
  { tools, rules }: Vocabulary<unknown>,
  firstTools = tools,
) {
  const anyOf = (some: Tool[]) =>
    some.map(({ terse = "" }) => terse.replace(FREE_TEXT, "string")).join(" | ");
  const lines = labelledInCommand(command, things).map(
    (thing, at) => `${at + 1} ${things.name(thing)}\n`,
  );
  const grammar = grammarOf({
    ...rules,
    ...spanRules(oneLine(command)),
    root: [...NO_CALL.map((name) => `"${name}"`), `first ("\\n" call){0,${MAX_CALLS - 1}}`].join(
      " | ",
    ),
    first: firstTools === tools ? "call" : anyOf(firstTools),
    call: anyOf(tools),
    ref: String.raw`"\"" char{1,60} "\""`,
  });
  return {
    messages: [{ role: "user" as const, content: `${lines.join("")}> ${oneLine(command)}` }],
    grammar,
    maxTokens: MAX_TOKENS,
    scored: true,
  };
}

/** Free text can only be a run of the command's own words, so that copying cannot misspell it. */
function spanRules(command: string): Record<string, string> {
  const pieces = [...command.matchAll(PIECE)];
  const rules = pieces.map(({ 0: piece, index }, at) => {
    const gap = command[index + piece.length] === " " ? '" " ' : "";
    const rest = at + 1 < pieces.length ? ` (${gap}from${at + 1})?` : "";
    return [`from${at}`, JSON.stringify(JSON.stringify(piece).slice(1, -1)) + rest];
  });
  const starts = rules.map(([name]) => name).join(" | ");
  return { string: String.raw`"\"" (${starts}) "\""`, ...Object.fromEntries(rules) };
}

/** Whether the grammar lets the model write this as free text. */
export function isSpan(command: string, text: string): boolean {
  const line = oneLine(command);
  const pieces = [...line.matchAll(PIECE)];
  const ends = pieces.map(({ 0: piece, index }) => index + piece.length);
  return pieces.some(
    ({ index }) => line.startsWith(text, index) && ends.includes(index + text.length),
  );
}

export async function decideTuned(
  command: string,
  things: Things,
  vocabulary: Vocabulary<unknown>,
  allowed: Tool[],
  model: Model,
  signal: AbortSignal,
): Promise<Decision> {
  if (model.tunedFor !== vocabulary.hash) {
    throw new Error("This model was tuned for other tools. Run tabside tune again.");
  }
  async function read(firstTools: Tool[]): Promise<Decision & { confidence: number }> {
    const prompt = tunedPrompt(command, things, vocabulary, firstTools);
    const { text: output, finish, confidence = 1 } = await model.generate(prompt, signal);
    if (finish === "length") return { output, confidence, outcome: outcome("failed", CUT_OFF) };
    const unsure = confidence < MIN_CONFIDENCE;
    const refusal = (status: "nothing" | "cannot", why: string) => ({
      output,
      confidence,
      outcome: { ...outcome(status, why), ...(unsure && { unsure }) },
    });
    if (output === "nothing") return refusal("nothing", NOTHING);
    const labels = labelledInCommand(command, things);
    const calls: Call[] = [];
    for (const line of output.split("\n")) {
      const call = readTerse(line, vocabulary.tools);
      const tool = allowed.find(({ name }) => name === call.name);
      if (!tool) return refusal("cannot", CANNOT);
      for (const key of referenceKeys(tool, call)) {
        call.arguments[key] = asReference(String(call.arguments[key]), labels);
      }
      calls.push(call);
    }
    return { output, confidence, calls, unsure };
  }

  const first = await read(vocabulary.tools);
  const creators = allowed.filter((tool) => tool.creates && !takesReference(tool));
  const kind = "calls" in first && creators.length && missingKind(first.calls, allowed, things);
  if (!kind) return first;
  // The model cannot see that there is no star, so "star top left" may be asking for a new one.
  const second = await read(creators);
  if (!("calls" in second) || second.confidence < MIN_RETRY_CONFIDENCE) return first;
  const rest = ({ output }: Decision) => output.split("\n").slice(1).join();
  const laterCallsDiffer = rest(first) !== rest(second);
  const couldMeanExisting = things.matching(`the ${kind}`).length > 0;
  const unlikely = first.confidence + second.confidence < MIN_CONFIDENCE;
  return { ...second, unsure: laterCallsDiffer || couldMeanExisting || unlikely };
}

const takesReference = ({ inputSchema }: Tool) =>
  Object.values(inputSchema.properties ?? {}).some((schema) => schema["x-ref"]);

/** The kind of thing that the first call is about, if none fits its description. */
function missingKind([call]: Call[], tools: Tool[], things: Things): string | undefined {
  const tool = tools.find(({ name }) => name === call?.name);
  const [key] = call && tool ? referenceKeys(tool, call) : [];
  const reference = String(key && call?.arguments[key]);
  if (!reference.startsWith("the ") || things.matching(reference).length) return undefined;
  return things.kinds.find((kind) => hasWord(words(reference), kind));
}

/** Adds "the", so that "circle" is a description and not the name of the first of two circles. */
function asReference(written: string, labels: Thing[]): string {
  const numbered = labels.find((_, at) => written === String(at + 1));
  const complete = written === IT || SEVERAL.test(written) || written.startsWith("this ");
  return numbered?.id ?? (complete ? written : `the ${written}`);
}
