/** Turns text into search terms. Mirrors src/tabside/text/terms.py. */

import lists from "../generated/function_words.json";
import { stem } from "./stem";

const SCRIPTS = ["Han", "Hiragana", "Katakana", "Hangul", "Thai", "Lao", "Khmer", "Myanmar"];
const UNSPACED = `[ー${SCRIPTS.map((script) => `\\p{sc=${script}}`).join("")}]`;
const WORD = new RegExp(`${UNSPACED}+|(?:(?!${UNSPACED})[\\p{L}\\p{N}\\p{M}])+`, "gu");
// Names that splitting into words would lose: C++, C#, -V, --dry-run, httpx.Limits, max_size.
const IDENTIFIER =
  /(?<![\w+#.-])(?:[a-z]+(?:\+\+|#)(?!\w)|--?[a-z][a-z\d-]*|[a-z\d]+(?:[._]+[a-z\d]+)+)/gi;
const IS_UNSPACED = new RegExp(`^${UNSPACED}`, "u");
// Marks that people leave out when typing. In Indic and Thai scripts marks are vowels, and stay.
const OPTIONAL_MARKS = /\u0640|\u00ad|[\u0300-\u036f\u0591-\u05c7\u064b-\u065f]/g;

/** Removes differences of case, accent and width. */
export function fold(text: string): string {
  const lower = text.normalize("NFKD").toLowerCase().replaceAll("ß", "ss").replaceAll("ς", "σ");
  return lower.replace(OPTIONAL_MARKS, "").normalize("NFC");
}

/** The folded words of a text. A run of a script without spaces counts as one. */
export function words(text: string): string[] {
  return fold(text).match(WORD) ?? [];
}

export const FUNCTION_WORDS = new Map(
  Object.entries(lists).map(([lang, text]) => [lang, new Set(words(text))]),
);

/** Whether a folded word says nothing about a text's subject. */
export function isFunctionWord(word: string, lang: string): boolean {
  return FUNCTION_WORDS.get(lang)?.has(word) ?? false;
}

/** The stems of a text's content words, and character pairs where there are no spaces. */
export function terms(text: string, lang: string): string[] {
  return words(text)
    .flatMap((word) => (IS_UNSPACED.test(word) ? pairs(word) : word))
    .filter((word) => !isFunctionWord(word, lang))
    .map((word) => stem(word, lang))
    .filter(Boolean);
}

export const identifiers = (text: string): string[] => text.match(IDENTIFIER) ?? [];

export function searchTerms(text: string, lang: string): string[] {
  return [...terms(text, lang), ...identifiers(text).map((name) => name.toLowerCase())];
}

function pairs(run: string): string[] {
  const characters = [...run];
  if (characters.length === 1) return characters;
  // A single Han character is often a whole word.
  const singles = run.match(/\p{sc=Han}/gu) ?? [];
  return [...characters.slice(1).map((second, i) => characters[i] + second), ...singles];
}
