/** Gives the app's things short names, which a model copies more reliably than ids. */

import { isFunctionWord } from "../shared/text/terms";
import type { Snapshot, Thing } from "./types";
import { hasWord, isSameWord, oneLine, plural, words } from "./words";

const MAX_SHOWN = 24;
const LONGEST_NAME = 40;
const TIE = 0.02;
export const IT = "it";

export const isPronoun = (word: string): boolean => /^(it|its|this|that)$/.test(word);

export class Things {
  readonly all: Thing[];
  readonly it?: Thing;
  readonly kinds: string[];
  readonly #names = new Map<Thing, string>();

  constructor({ things, it, kinds = [] }: Snapshot) {
    this.all = things;
    this.it = things.find(({ id }) => id === it);
    this.kinds = [...new Set([...kinds, ...things.map(({ kind }) => kind)])];
    const taken = new Set([IT]);
    for (const thing of things) {
      const plain = this.#plainName(thing);
      let name = plain;
      for (let number = 2; taken.has(name); number++) name = `${plain} ${number}`;
      taken.add(name);
      this.#names.set(thing, name);
    }
  }

  name(thing: Thing): string {
    return this.#names.get(thing) ?? thing.kind;
  }

  /** The things that a reference may mean. An id or a name means one. */
  matching(reference: string, among = this.all): Thing[] {
    const exact =
      among.find(({ id }) => id === reference) ??
      among.find((thing) => this.name(thing) === reference);
    if (exact) return [exact];
    const said = contentWords(words(reference));
    const fits = among
      .map((thing) => ({ thing, scores: said.map((word) => matchScore(word, thing)) }))
      .filter(({ scores }) => scores.length && scores.every(Boolean));
    const sum = (scores: number[]) => scores.reduce((a, b) => a + b);
    const most = Math.max(...fits.map(({ scores }) => sum(scores)));
    const best = fits.filter(({ scores }) => sum(scores) > most - TIE);
    const good = fits.filter(({ scores }) => scores.every((each) => each > 0.5));
    return (/^all /.test(reference) && good.length ? good : best).map(({ thing }) => thing);
  }

  /** The snapshot's lines, and the references that the model may write for this command. */
  forPrompt(command: string): { lines: string[]; references: string[] } {
    const said = contentWords(words(command));
    const weight = (thing: Thing) => countMatches(said, thing) + Number(thing === this.it) * 100;
    const weighed = this.all.map((thing) => ({ thing, weight: weight(thing) }));
    const chosen = weighed.sort((a, b) => a.weight - b.weight).slice(-MAX_SHOWN);
    const things = this.all.filter((thing) => chosen.some((each) => each.thing === thing));
    const lines = things.map((thing) => {
      const name = this.name(thing);
      const facts = [...(thing.traits ?? []), thing.kind];
      const notInName = facts.filter((fact) => thing.label || !name.split(" ").includes(fact));
      return [JSON.stringify(name), ...notInName].join(" ");
    });
    if (this.it) lines.unshift(`${IT}: ${JSON.stringify(this.name(this.it))}`);
    const several = this.kinds.filter((kind) => this.#ofKind(kind).length > 1);
    // Allow a kind that has no things: it is about to be made, or the user must be told of it.
    const named = this.kinds.filter((kind) => hasWord(said, kind));
    const references = [IT, ...things.map((thing) => this.name(thing)), ...named];
    references.push(...several.map((kind) => `all ${plural(kind)}`));
    if (hasWord(words(command), "everything")) references.push("everything");
    return { lines, references: [...new Set(references)] };
  }

  #ofKind(kind: string): Thing[] {
    return this.all.filter((thing) => thing.kind === kind);
  }

  #plainName(thing: Thing): string {
    const label = oneLine(thing.label?.toWellFormed() ?? "");
    if (label) return [...label].slice(0, LONGEST_NAME).join("");
    const others = this.#ofKind(thing.kind).filter((other) => other !== thing);
    const own = thing.traits?.find((trait) => !others.some((o) => o.traits?.includes(trait)));
    return others.length && own ? `${own} ${thing.kind}` : thing.kind;
  }
}

/** The words that can identify a thing. */
export const contentWords = (said: string[]): string[] =>
  said.filter((word) => !isFunctionWord(word, "en") && !/^(all|both|every|ones?)$/.test(word));

/** How well a word fits a thing: its kind counts most, then its other words, then its hints. */
function matchScore(word: string, thing: Thing): number {
  if (isSameWord(word, thing.kind)) return 4;
  const { hints = {}, label = "" } = thing;
  if (Object.hasOwn(hints, word) && !hasWord(words(label), word)) return hints[word] ?? 0;
  return 3 * countMatches([word], thing);
}

/** How many of these words describe the thing. */
export function countMatches(
  said: string[],
  { kind, label, traits = [], aliases = [] }: Thing,
): number {
  const known = words([kind, label ?? "", ...traits, ...aliases].join(" "));
  return said.filter((word) => known.some((each) => isSameWord(word, each))).length;
}
