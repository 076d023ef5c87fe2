/** Tracks which of a command's words have been used by the arguments of its calls. */

import { contentWords, countMatches, type Things } from "./things";
import type { Schema, Tool } from "./types";
import { hasWord, isSameWord, plural, tokens } from "./words";

const DEFINITE = /^(the|this|that|these|those|both|all|my)$/;
const NUMBER = /^\d/;
const HEX = /^#/;

interface EnumChoice {
  value: string;
  words: string[];
}

export const valueArguments = ({ inputSchema }: Tool) =>
  Object.entries(inputSchema.properties ?? {}).filter(([, schema]) => !schema["x-ref"]);

export function choicesOf(schema: Schema): EnumChoice[] {
  const values = [schema, ...(schema.anyOf ?? [])].flatMap((each) => each.enum ?? []);
  return values.flatMap((value) =>
    typeof value === "string" ? { value, words: tokens(value) } : [],
  );
}

/** Whether one of the tool's arguments could hold this word. */
export const acceptsWord = (tool: Tool, word: string): boolean =>
  valueArguments(tool).some(([, schema]) => {
    if (NUMBER.test(word)) return schema.type === "integer" || schema.type === "number";
    if (HEX.test(word))
      return [schema, ...(schema.anyOf ?? [])].some((s) => s.pattern?.includes("#"));
    return choicesOf(schema).some(({ words }) => words.some((each) => isSameWord(word, each)));
  });

export class CommandWords {
  readonly all: string[];
  /** Whether the command points at a thing that exists, as "the red star" does. */
  refersToThing = false;
  readonly #unclaimed: string[] = [];

  constructor(
    command: string,
    private readonly tools: Tool[],
    things: Things,
  ) {
    this.all = tokens(command);
    const labels = things.all.map((thing) => tokens(thing.label ?? ""));
    for (let at = 0; at < this.all.length; ) {
      const length = this.#referenceLength(this.all.slice(at), things, labels);
      if (length) this.refersToThing = true;
      else this.#unclaimed.push(this.all[at] ?? "");
      at += length || 1;
    }
  }

  /** The values that the user gave and no argument has claimed. */
  get unclaimedValues(): string[] {
    return this.#unclaimed.filter((word) => this.isValue(word));
  }

  isValue(word: string): boolean {
    return this.tools.some((tool) => acceptsWord(tool, word));
  }

  claim(words: string[]): void {
    for (const word of words) {
      const at = this.#unclaimed.findIndex((said) => isSameWord(said, word));
      if (at >= 0) this.#unclaimed.splice(at, 1);
    }
  }

  /** The longest of an argument's choices that is unclaimed and holds these words. */
  choice(schema: Schema, containing: string[] = []): EnumChoice | undefined {
    return choicesOf(schema)
      .filter(({ words }) => words.length && words.every((word) => hasWord(this.#unclaimed, word)))
      .filter(({ words }) => containing.every((word) => words.includes(word)))
      .toSorted((a, b) => b.words.length - a.words.length)[0];
  }

  /** The number in "three red stars", if one of these values is "star". */
  count(values: unknown[]): { value: number; words: string[] } | undefined {
    const plurals = values.map((value) => plural(String(value)));
    const word = this.all.find(
      (each, at) =>
        /^\d+$/.test(each) &&
        this.#unclaimed.includes(each) &&
        this.all.slice(at + 1, at + 5).some((noun) => plurals.includes(noun)),
    );
    return word ? { value: Number(word), words: [word] } : undefined;
  }

  /** How many of the leading words refer to a thing, and so are not argument values. */
  #referenceLength(said: string[], things: Things, labels: string[][]): number {
    const label = labels.find(
      (words) => words.length > 1 && words.every((word, at) => word === said[at]),
    );
    if (label) return label.length;
    if (!DEFINITE.test(said[0] ?? "")) return 0;
    const isNoun = (word: string) =>
      things.kinds.some((kind) => isSameWord(word, kind)) || !this.isValue(word);
    const span = said.slice(1, 2 + said.slice(1, 5).findIndex(isNoun));
    const words = contentWords(span);
    const fits = things.all.some((thing) => countMatches(words, thing) === words.length);
    // "The circle" is no request for a new one, even if there is none. "The text 'Sale'" may be.
    const named = things.kinds.includes(span.at(-1) ?? "") && this.isValue(span.at(-1) ?? "");
    return named || (fits && (words.length || span.includes("one"))) ? span.length + 1 : 0;
  }
}
