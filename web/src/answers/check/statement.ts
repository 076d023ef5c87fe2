/** Reads a sentence as clauses, each with its terms, figures, names and links. */

import { terms } from "../../shared/text/terms";
import { type Figure, readFigure } from "./figures";
import type { Lexicon } from "./lexicon";
import { type ParsedLink, readLink } from "./links";
import { joinTokens, type Token, tokenize } from "./tokens";

export interface Name {
  kind: "name";
  text: string;
  terms: string[];
  /** Whether it opens a sentence or a cell, where any word would have a capital. */
  startsSentence: boolean;
  /** The term after it in its clause: "plan" in "the Basic plan". */
  next?: string | undefined;
}

export interface Clause {
  text: string;
  /** Each term with the word that it came from. */
  terms: Map<string, string>;
  figures: Figure[];
  names: Name[];
  links: ParsedLink[];
  /** The terms under a negation, in order. Absent from a clause that negates nothing. */
  negated?: string[];
}

export interface Statement {
  text: string;
  language: Lexicon;
  clauses: Clause[];
  terms: Set<string>;
  /** All its folded words, function words too. */
  words: string[];
}

/** The most words in a clause that is only one more item of a list. */
const ITEM_WORDS = 3;
export const ROW = /^[^:;]+: [^;]+(?:; [^:;]+: [^;]*)+/;

export function readStatement(text: string, language: Lexicon): Statement {
  const tokens = tokenize(text, language);
  const clauses: Clause[] = [];
  for (const part of split(tokens, language, ROW.test(text))) {
    const clause = readClause(part, tokens, language);
    // "We do not repair scooters, mopeds or hoverboards" denies all three.
    const [opener = "", second = ""] = part.map((token) => token.folded);
    const listed = (opener === "," || language.and.has(opener)) && !language.but.has(second);
    const words = part.filter((token) => token.kind === "word" && !language.and.has(token.folded));
    const item = listed && words.length <= ITEM_WORDS && clause.figures.length === 0;
    if (item && clauses.at(-1)?.negated) clause.negated ??= [...clause.terms.keys()];
    clauses.push(clause);
  }
  return {
    text,
    language,
    clauses,
    terms: new Set(clauses.flatMap((clause) => [...clause.terms.keys()])),
    words: tokens.flatMap((token) => (token.kind === "word" ? token.folded : [])),
  };
}

export const uses = ({ words }: Statement, list: Set<string>) =>
  words.some((word) => list.has(word));

/** A table row's clauses are its cells. */
function split(tokens: Token[], language: Lexicon, row: boolean): Token[][] {
  const parts: Token[][] = [[]];
  for (const [i, token] of tokens.entries()) {
    const inDate = token.text === "," && /^\d{4}$/.test(tokens[i + 1]?.text ?? "");
    const joins =
      token.spaced && (language.and.has(token.folded) || language.but.has(token.folded));
    const opens = row ? token.text === ";" : joins || (/^[,;()—]$/.test(token.text) && !inDate);
    if (opens && parts.at(-1)?.some(({ kind }) => kind !== "mark")) parts.push([]);
    parts.at(-1)?.push(token);
  }
  return parts;
}

function readClause(tokens: Token[], sentence: Token[], language: Lexicon): Clause {
  const text = joinTokens(tokens).replace(/^[,;(\s]+|[.!\s]+$/g, "");
  const clause: Clause = { text, terms: new Map(), figures: [], names: [], links: [] };
  const add = (term: string, word: string) => {
    clause.terms.set(term, word);
    clause.negated?.push(term);
  };
  let name: Name | undefined;
  for (let i = 0; i < tokens.length; i++) {
    const token = tokens[i] as Token;
    const [figure, end] = readFigure(tokens, i, language) ?? [];
    const before = name;
    name = undefined;
    if (figure && end) {
      const counts = tokens.slice(end, end + 2).flatMap((next) => termsOf(next, language));
      const next = tokens[end];
      const beforeNoun = next?.kind === "word" && termsOf(next, language).length > 0;
      clause.figures.push({ ...figure, counts, beforeNoun });
      // Dates also tell one row from another.
      if (figure.kind === "weekday" || figure.kind === "month") {
        for (const value of figure.values) add(`${figure.kind}:${value}`, figure.text);
      }
      i = end - 1;
    } else if (token.kind === "link") {
      clause.links.push(readLink(token.text));
    } else if (language.negators.has(token.folded)) {
      clause.negated ??= [];
    } else if (token.kind === "word" && !language.but.has(token.folded)) {
      const found = termsOf(token, language);
      for (const term of found) add(term, token.text);
      const last = clause.names.at(-1);
      const capital = /^\p{Lu}/u.test(token.text);
      if (last && !capital) last.next ??= found[0];
      if (found.length === 0 || !capital) continue;
      const previous = sentence[sentence.indexOf(token) - 1]?.text ?? ".";
      name = before ?? {
        kind: "name",
        text: "",
        terms: [],
        startsSentence: /^[.:;•"“(¿¡]$/.test(previous),
      };
      name.text = `${name.text} ${token.text}`.trim();
      name.terms.push(...found);
      if (!before) clause.names.push(name);
    }
  }
  return clause;
}

function termsOf({ folded }: Token, language: Lexicon): string[] {
  const found = terms(folded, language.lang);
  return found.length === 1 ? [language.term(folded)] : found;
}
