/** A language's word lists, made ready for looking words up. */

import { stem } from "../../shared/text/stem";
import { fold, isFunctionWord } from "../../shared/text/terms";
import { de } from "./lexicon/de";
import { el } from "./lexicon/el";
import { en } from "./lexicon/en";
import { es } from "./lexicon/es";
import { fr } from "./lexicon/fr";
import type { WordLists } from "./lexicon/lists";

export const LISTS = new Map(Object.entries({ en, es, de, fr, el }));
export const PERIODS = ["minute", "hour", "day", "week", "month", "year"];
const SYMBOLS = "$|usd €|eur £|gbp ¥|jpy chf % km mi m cm mm kg g mg lb l ml mph kb mb gb tb";
const NEVER = "(?!)";

const groups = (list = "") => (fold(list).match(/\S+/g) ?? []).map((group) => group.split("|"));
const set = (list?: string) => new Set(groups(list).flat());

function table<T>(list: string | undefined, value: (index: number, first: string) => T) {
  return groups(list).flatMap((group, i) =>
    group.map((word): [string, T] => [word, value(i, group[0] ?? word)]),
  );
}

/** A pattern from the lists as one line, with SOURCE filled in. */
export function pattern(source: string | undefined, lists: Partial<WordLists>): string {
  return (source ?? NEVER).replaceAll("SOURCE", lists.source ?? NEVER).replace(/\n\s*/g, "");
}

function compile(lang: string) {
  const lists: Partial<WordLists> = LISTS.get(lang) ?? {};
  const synonyms = new Map(
    table(lists.synonyms, (_, first) => stem(first, lang)).map(([word, to]) => [
      stem(word, lang),
      to,
    ]),
  );
  const term = (word: string) => {
    const stemmed = stem(word, lang);
    return synonyms.get(stemmed) ?? stemmed;
  };
  const phrase = (source?: string) =>
    new RegExp(`(?<![\\p{L}\\d])(?:${fold(pattern(source, lists))})(?![\\p{L}\\d])`, "u");
  return {
    lang,
    /** What a folded word is compared by: its stem, which its synonyms share. */
    term,
    isFunctionWord: (word: string) => isFunctionWord(word, lang),
    numbers: new Map([...table(lists.numbers, (i) => i), ...table(lists.tens, (i) => 30 + 10 * i)]),
    scales: new Map(table(lists.scales, (i) => (i ? 1000 ** i : 100))),
    ordinals: new Map(table(lists.ordinals, (i) => i + 1)),
    weekdays: new Map(table(lists.weekdays, (i) => i + 1)),
    months: new Map(table(lists.months, (i) => i + 1)),
    units: new Map([
      ...table(`${SYMBOLS} ${lists.units ?? ""}`, (_, symbol) => symbol),
      ...table(lists.periods, (i, word) => PERIODS[i] ?? word),
    ]),
    per: set(lists.per).add("/"),
    until: set(lists.until).add("-").add("–"),
    negators: set(lists.negators),
    and: set(lists.and),
    plus: set(lists.plus),
    or: set(lists.or),
    comparatives: set(lists.comparatives),
    but: set(lists.but),
    conditions: set(lists.conditions),
    exceptions: set(lists.exceptions),
    pronouns: set(lists.pronouns),
    yes: set(lists.yes),
    no: set(lists.no),
    fillers: new Set([...set(lists.fillers)].map(term)),
    bounds: new Set([...set(lists.bounds)].map(term)),
    promises: new Set([...set(lists.promises)].map(term)),
    opposites: groups(lists.opposites).map((pair) => pair.map(term)),
    rewrites: Object.entries(lists.rewrites ?? {}).map(
      ([from, to]) => [new RegExp(from, "giu"), to] as const,
    ),
    asking: new RegExp(`^¿?${lists.asking?.replaceAll("ς", "σ") ?? ""}`, "u"),
    endings: new RegExp(lists.endings ?? "", "u"),
    commentary: phrase(`${lists.commentary ?? NEVER}|${lists.aside ?? NEVER}`),
    refusal: phrase(lists.refusal),
  };
}

export type Lexicon = ReturnType<typeof compile>;
const compiled = new Map<string, Lexicon>();

/** A language without lists still has its digits, symbols, links and capitals checked. */
export function lexicon(tag: string): Lexicon {
  const lang = tag.toLowerCase().replace(/[-_].*/, "");
  const found = compiled.get(lang) ?? compile(lang);
  compiled.set(lang, found);
  return found;
}
