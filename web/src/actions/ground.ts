/**
 * Holds a model's calls to the user's words. A small model adds what no one asked for and misses
 * what was plainly said, and code can see both.
 */

import { choicesOf, Pool, takes, valuesOf } from "./command-words";
import { isOffSubject } from "./off-topic";
import type { Request } from "./prompt";
import { referenceKeys } from "./references";
import { IT, isPronoun } from "./things";
import type { Call, Schema, Tool } from "./types";
import { includes, tokens } from "./words";

/** Calls, and how well they match a command. There are none if they missed its subject. */
export interface Reading {
  calls: Call[];
  /** What the user said and a call uses. */
  used: number;
  /** What a call has and the user did not say, and the other way round. */
  flaws: number;
  /** The tools worth another try, if it has flaws. */
  others: Tool[];
}

interface Step {
  tool: Tool;
  call: Call;
  used: number;
  /** The arguments whose values are not in the command. */
  invented: string[];
  /** It needs words or a number that the user never gave. */
  baseless: boolean;
}

const JOINT = /[;+&]|[,.]\s+(?=\D)|\b(and|then|also|plus|y|et|und)\b|\sκαι\s/gi;
/** Counts this small come as words, in any language. */
const SPELLED = 12;

export function ground(request: Request, calls: Call[]): Reading {
  const { command, tools, things } = request;
  const untaught = !request.vocabulary.examples.length;
  const pool = new Pool(command, tools, things);
  const steps = calls.flatMap((call) => {
    const tool = tools.find(({ name }) => name === call.name);
    return tool ? match(call, tool, pool) : [];
  });
  for (const step of steps) correct(step, pool, untaught);
  for (const { tool, call, invented } of pool.whole.some(isPronoun) ? [] : steps) {
    // An unspoken "it" may be what is selected, but words are not meant for a thing that has none.
    const plausible = things.it && (things.it.label || !valuesOf(tool).some(([, s]) => isText(s)));
    if (plausible || steps[0]?.tool.creates) continue;
    invented.push(...referenceKeys(tool, call).filter((key) => call.arguments[key] === IT));
  }

  const spare = spareStep(steps, command);
  if (spare) {
    const reading = ground(request, calls.toSpliced(steps.indexOf(spare), 1));
    // The calls that are left may have been about the thing that it made.
    return { ...reading, flaws: reading.flaws + Number(spare.tool.creates && spare === steps[0]) };
  }

  const untried = tools.filter((tool) => !steps.some((step) => step.tool === tool));
  const rambling = steps.length > partsOf(command) + 1 && !steps.some(({ used }) => used);
  if (
    rambling ||
    (untaught && steps.every((s) => isOffSubject(command, s.call, s.tool, s.baseless)))
  ) {
    return { calls: [], used: 0, flaws: Infinity, others: untried };
  }

  const referring = steps.filter(({ tool, call }) => referenceKeys(tool, call).length);
  const unheeded = pool.points && !referring.length;
  const heeded =
    pool.points && referring.some(({ call }) => Object.keys(call.arguments).length > 1);
  const { missed } = pool;
  const fitting = (tool: Tool) =>
    (!pool.points ||
      valuesOf(tool).length < Object.keys(tool.inputSchema.properties ?? {}).length) &&
    (!missed.length || missed.some((word) => takes(tool, word)));
  const sound = steps.filter(({ invented }) => !invented.length).map(({ tool }) => tool);
  return {
    calls: steps.map(({ call }) => call),
    used: steps.reduce((sum, { used }) => sum + used, Number(heeded)),
    flaws: steps.flatMap(({ invented }) => invented).length + missed.length + Number(unheeded),
    others: steps.length > 1 ? [...new Set([...untried, ...sound])] : untried.filter(fitting),
  };
}

function match(given: Call, tool: Tool, pool: Pool): Step {
  const call = { name: given.name, arguments: { ...given.arguments } };
  const step: Step = { tool, call, used: 0, invented: [], baseless: false };
  for (const [key, schema] of valuesOf(tool)) {
    const value = call.arguments[key];
    if (value === undefined || typeof value === "boolean" || value === "none") continue;
    const words = tokens(typeof value === "object" ? JSON.stringify(value) : String(value));
    const closed = choicesOf(schema).some((choice) => choice.value === value);
    const fuller = closed ? pool.choice(schema, words) : undefined;
    const told = words.filter((word) => includes(pool.whole, word));
    // Neither the whole command nor a mere colour or size is likely to be meant as text.
    const mere =
      words.length >= pool.whole.length ||
      words.every((word) => pool.isValue(word) && !/^\d/.test(word));
    if (fuller) call.arguments[key] = fuller.value;
    if (fuller || (!closed && told.length * 2 >= words.length && !(isText(schema) && mere))) {
      pool.take(fuller?.words ?? words);
      step.used++;
    } else {
      step.invented.push(key);
      step.baseless ||= !closed && !told.length && isRequired(tool, key);
    }
  }
  return step;
}

/** Gives an argument the choice that the user named, and drops an optional value they did not. */
function correct(step: Step, pool: Pool, dropChoices: boolean): void {
  const { tool, call } = step;
  for (const [key, schema] of valuesOf(tool)) {
    const value = call.arguments[key];
    if (value !== undefined && !step.invented.includes(key)) continue;
    const choice =
      key === "count" ? pool.count(Object.values(call.arguments)) : pool.choice(schema);
    // A choice may stand for a synonym, and a small number for a word.
    const mayBeMeant = choicesOf(schema).length
      ? !dropChoices
      : typeof value === "number" && value > 0 && value <= SPELLED;
    if (choice) {
      call.arguments[key] = choice.value;
      pool.take(choice.words);
      step.used++;
    } else if (step.used && !mayBeMeant && !isRequired(tool, key)) delete call.arguments[key];
    else continue;
    step.invented = step.invented.filter((each) => each !== key);
  }
}

/** Each part of a command may need a call. Beyond that, a call must earn its place. */
function spareStep(steps: Step[], command: string): Step | undefined {
  if (steps.length < 2 || !steps.some(({ used }) => used)) return undefined;
  const worth = ({ used, invented }: Step) => used - invented.length;
  const weakest = steps.toSorted((a, b) => worth(b) - worth(a)).at(-1);
  const surplus = steps.length > partsOf(command) && weakest && worth(weakest) <= 0;
  return steps.findLast(({ baseless }) => baseless) ?? (surplus ? weakest : undefined);
}

const partsOf = (command: string) => 1 + (command.match(JOINT)?.length ?? 0);

const isText = (schema: Schema) => schema.type === "string" && !schema.enum && !schema.pattern;

const isRequired = ({ inputSchema }: Tool, key: string) => !!inputSchema.required?.includes(key);
