/** A command's words, as the arguments of its calls claim them. */

import { mentions, type Things, telling } from "./things";
import type { Schema, Tool } from "./types";
import { alike, includes, plural, tokens } from "./words";

const DEFINITE = /^(the|this|that|these|those|both|all|my)$/;
const NUMBER = /^\d/;
const HEX = /^#/;

interface Choice {
  value: string;
  words: string[];
}

export const valuesOf = ({ inputSchema }: Tool) =>
  Object.entries(inputSchema.properties ?? {}).filter(([, schema]) => !schema["x-ref"]);

export function choicesOf(schema: Schema): Choice[] {
  const values = [schema, ...(schema.anyOf ?? [])].flatMap((each) => each.enum ?? []);
  return values.flatMap((value) =>
    typeof value === "string" ? { value, words: tokens(value) } : [],
  );
}

/** Whether one of the tool's arguments could hold this word. */
export const takes = (tool: Tool, word: string): boolean =>
  valuesOf(tool).some(([, schema]) => {
    if (NUMBER.test(word)) return schema.type === "integer" || schema.type === "number";
    if (HEX.test(word))
      return [schema, ...(schema.anyOf ?? [])].some((s) => s.pattern?.includes("#"));
    return choicesOf(schema).some(({ words }) => words.some((each) => alike(word, each)));
  });

export class Pool {
  readonly whole: string[];
  /** Whether the command points at a thing that exists, as "the red star" does. */
  points = false;
  readonly #left: string[] = [];

  constructor(
    command: string,
    private readonly tools: Tool[],
    things: Things,
  ) {
    this.whole = tokens(command);
    const labels = things.all.map((thing) => tokens(thing.label ?? ""));
    for (let at = 0; at < this.whole.length; ) {
      const length = this.#pointer(this.whole.slice(at), things, labels);
      if (length) this.points = true;
      else this.#left.push(this.whole[at] ?? "");
      at += length || 1;
    }
  }

  /** The values that the user gave and no argument has claimed. */
  get missed(): string[] {
    return this.#left.filter((word) => this.isValue(word));
  }

  isValue(word: string): boolean {
    return this.tools.some((tool) => takes(tool, word));
  }

  take(words: string[]): void {
    for (const word of words) {
      const at = this.#left.findIndex((said) => alike(said, word));
      if (at >= 0) this.#left.splice(at, 1);
    }
  }

  /** The longest of an argument's choices that is unclaimed and holds these words. */
  choice(schema: Schema, holding: string[] = []): Choice | undefined {
    return choicesOf(schema)
      .filter(({ words }) => words.length && words.every((word) => includes(this.#left, word)))
      .filter(({ words }) => holding.every((word) => words.includes(word)))
      .toSorted((a, b) => b.words.length - a.words.length)[0];
  }

  /** The number in "three red stars", if one of these values is "star". */
  count(values: unknown[]): { value: number; words: string[] } | undefined {
    const plurals = values.map((value) => plural(String(value)));
    const word = this.whole.find(
      (each, at) =>
        /^\d+$/.test(each) &&
        this.#left.includes(each) &&
        this.whole.slice(at + 1, at + 5).some((noun) => plurals.includes(noun)),
    );
    return word ? { value: Number(word), words: [word] } : undefined;
  }

  /** How many of these words, from the first on, point at a thing. They are no values. */
  #pointer(said: string[], things: Things, labels: string[][]): number {
    const label = labels.find(
      (words) => words.length > 1 && words.every((word, at) => word === said[at]),
    );
    if (label) return label.length;
    if (!DEFINITE.test(said[0] ?? "")) return 0;
    const isNoun = (word: string) =>
      things.kinds.some((kind) => alike(word, kind)) || !this.isValue(word);
    const span = said.slice(1, 2 + said.slice(1, 5).findIndex(isNoun));
    const words = telling(span);
    const fits = things.all.some((thing) => mentions(words, thing) === words.length);
    // "The circle" is no request for a new one, even if there is none. "The text 'Sale'" may be.
    const named = things.kinds.includes(span.at(-1) ?? "") && this.isValue(span.at(-1) ?? "");
    return named || (fits && (words.length || span.includes("one"))) ? span.length + 1 : 0;
  }
}
