/** Checks a model's calls against the user's words, and corrects the values that it can. */

import { acceptsWord, CommandWords, choicesOf, valueArguments } from "./command-words";
import { isOffTopic } from "./off-topic";
import type { CommandRequest } from "./prompt";
import { referenceKeys } from "./references";
import { IT, isPronoun } from "./things";
import type { Call, Schema, Tool } from "./types";
import { hasWord, tokens } from "./words";

/** Calls, and how well they match a command. There are none if they were off topic. */
export interface GroundedCalls {
  calls: Call[];
  /** How many of the user's values the calls use. */
  used: number;
  /** How many values the calls invent or leave out. */
  mismatches: number;
  /** The tools to retry with if there are mismatches. */
  alternatives: Tool[];
}

interface MatchedCall {
  tool: Tool;
  call: Call;
  used: number;
  /** The arguments whose values are not in the command. */
  invented: string[];
  /** It needs words or a number that the user never gave. */
  inventsRequired: boolean;
}

const CLAUSE_BREAK = /[;+&]|[,.]\s+(?=\D)|\b(and|then|also|plus|y|et|und)\b|\sκαι\s/gi;
/** Users spell out counts up to this, in languages whose number words are not known here. */
const LARGEST_SPELLED_COUNT = 12;

/**
 * A small model adds values that no one asked for and misses ones that were plainly said. Comparing
 * words finds both.
 */
export function ground(request: CommandRequest, calls: Call[]): GroundedCalls {
  const { command, tools, things } = request;
  const noExamples = !request.vocabulary.examples.length;
  const commandWords = new CommandWords(command, tools, things);
  const steps = calls.flatMap((call) => {
    const tool = tools.find(({ name }) => name === call.name);
    return tool ? match(call, tool, commandWords) : [];
  });
  for (const step of steps) correct(step, commandWords, noExamples);
  for (const { tool, call, invented } of commandWords.all.some(isPronoun) ? [] : steps) {
    // With no pronoun in the command, "it" may still mean the selected thing, unless the call sets
    // text and that thing has none.
    const plausible =
      things.it && (things.it.label || !valueArguments(tool).some(([, s]) => isText(s)));
    if (plausible || steps[0]?.tool.creates) continue;
    invented.push(...referenceKeys(tool, call).filter((key) => call.arguments[key] === IT));
  }

  const unneeded = unneededStep(steps, command);
  if (unneeded) {
    const reading = ground(request, calls.toSpliced(steps.indexOf(unneeded), 1));
    // The calls that are left may have been about the thing that it made.
    return {
      ...reading,
      mismatches: reading.mismatches + Number(unneeded.tool.creates && unneeded === steps[0]),
    };
  }

  const untried = tools.filter((tool) => !steps.some((step) => step.tool === tool));
  const tooManyCalls = steps.length > countClauses(command) + 1 && !steps.some(({ used }) => used);
  if (
    tooManyCalls ||
    (noExamples && steps.every((s) => isOffTopic(command, s.call, s.tool, s.inventsRequired)))
  ) {
    return { calls: [], used: 0, mismatches: Infinity, alternatives: untried };
  }

  const referring = steps.filter(({ tool, call }) => referenceKeys(tool, call).length);
  const ignoresReference = commandWords.refersToThing && !referring.length;
  const usesReference =
    commandWords.refersToThing &&
    referring.some(({ call }) => Object.keys(call.arguments).length > 1);
  const { unclaimedValues } = commandWords;
  const fitting = (tool: Tool) =>
    (!commandWords.refersToThing ||
      valueArguments(tool).length < Object.keys(tool.inputSchema.properties ?? {}).length) &&
    (!unclaimedValues.length || unclaimedValues.some((word) => acceptsWord(tool, word)));
  const validTools = steps.filter(({ invented }) => !invented.length).map(({ tool }) => tool);
  return {
    calls: steps.map(({ call }) => call),
    used: steps.reduce((sum, { used }) => sum + used, Number(usesReference)),
    mismatches:
      steps.flatMap(({ invented }) => invented).length +
      unclaimedValues.length +
      Number(ignoresReference),
    alternatives:
      steps.length > 1 ? [...new Set([...untried, ...validTools])] : untried.filter(fitting),
  };
}

function match(written: Call, tool: Tool, commandWords: CommandWords): MatchedCall {
  const call = { name: written.name, arguments: { ...written.arguments } };
  const step: MatchedCall = { tool, call, used: 0, invented: [], inventsRequired: false };
  for (const [key, schema] of valueArguments(tool)) {
    const value = call.arguments[key];
    if (value === undefined || typeof value === "boolean" || value === "none") continue;
    const words = tokens(typeof value === "object" ? JSON.stringify(value) : String(value));
    const closed = choicesOf(schema).some((choice) => choice.value === value);
    const namedChoice = closed ? commandWords.choice(schema, words) : undefined;
    const typed = words.filter((word) => hasWord(commandWords.all, word));
    // Neither the whole command nor a mere colour or size is likely to be meant as text.
    const unlikelyText =
      words.length >= commandWords.all.length ||
      words.every((word) => commandWords.isValue(word) && !/^\d/.test(word));
    if (namedChoice) call.arguments[key] = namedChoice.value;
    if (
      namedChoice ||
      (!closed && typed.length * 2 >= words.length && !(isText(schema) && unlikelyText))
    ) {
      commandWords.claim(namedChoice?.words ?? words);
      step.used++;
    } else {
      step.invented.push(key);
      step.inventsRequired ||= !closed && !typed.length && isRequired(tool, key);
    }
  }
  return step;
}

/** Gives an argument the choice that the user named, and drops an optional value they did not. */
function correct(step: MatchedCall, commandWords: CommandWords, dropChoices: boolean): void {
  const { tool, call } = step;
  for (const [key, schema] of valueArguments(tool)) {
    const value = call.arguments[key];
    if (value !== undefined && !step.invented.includes(key)) continue;
    const choice =
      key === "count"
        ? commandWords.count(Object.values(call.arguments))
        : commandWords.choice(schema);
    // A choice may stand for a synonym, and a small number for a word.
    const mayBeMeant = choicesOf(schema).length
      ? !dropChoices
      : typeof value === "number" && value > 0 && value <= LARGEST_SPELLED_COUNT;
    if (choice) {
      call.arguments[key] = choice.value;
      commandWords.claim(choice.words);
      step.used++;
    } else if (step.used && !mayBeMeant && !isRequired(tool, key)) delete call.arguments[key];
    else continue;
    step.invented = step.invented.filter((each) => each !== key);
  }
}

/** A call to drop: one with an invented required value, or a useless one beyond one a clause. */
function unneededStep(steps: MatchedCall[], command: string): MatchedCall | undefined {
  if (steps.length < 2 || !steps.some(({ used }) => used)) return undefined;
  const worth = ({ used, invented }: MatchedCall) => used - invented.length;
  const weakest = steps.toSorted((a, b) => worth(b) - worth(a)).at(-1);
  const surplus = steps.length > countClauses(command) && weakest && worth(weakest) <= 0;
  return (
    steps.findLast(({ inventsRequired }) => inventsRequired) ?? (surplus ? weakest : undefined)
  );
}

const countClauses = (command: string) => 1 + (command.match(CLAUSE_BREAK)?.length ?? 0);

const isText = (schema: Schema) => schema.type === "string" && !schema.enum && !schema.pattern;

const isRequired = ({ inputSchema }: Tool, key: string) => !!inputSchema.required?.includes(key);
