/** Detects a message's language. Mirrors src/tabside/answers/language.py. */

import type { Classification } from "../models/encoders/judge";
import { FUNCTION_WORDS, identifiers, isFunctionWord, words } from "../shared/text/terms";

const MIN_LETTERS = 4;
// In units of one function word.
const [DEFAULT_LANGUAGE_WEIGHT, JUDGE_WEIGHT] = [0.8, 2.5];

/** `siteLanguages` is ordered by size, largest first. */
export function messageLanguage(
  text: string,
  classification: Classification,
  assumed: string | null | undefined,
  siteLanguages: string[],
): string {
  const defaultLang = assumed || siteLanguages[0] || "en";
  const code = words(identifiers(text).join(" "));
  const messageWords = words(text).filter(
    (word) => !code.includes(word) && !/^\p{Nd}+$/u.test(word),
  );
  const letters = messageWords.join("");
  const ascii = /^\p{ASCII}*$/u.test(letters);
  if (ascii && letters.length < MIN_LETTERS) return defaultLang;
  // One word of small talk shows its language, but one search word is often borrowed.
  const isReliable = messageWords.length > 1 || classification.intent !== "question" || !ascii;
  const score = (lang: string) =>
    messageWords.filter((word) => isFunctionWord(word, lang)).length +
    (lang === defaultLang ? DEFAULT_LANGUAGE_WEIGHT : 0) +
    (isReliable ? JUDGE_WEIGHT * (classification.languages.get(lang) ?? 0) : 0);
  return [
    defaultLang,
    ...siteLanguages,
    ...FUNCTION_WORDS.keys(),
    ...classification.languages.keys(),
  ].reduce((best, lang) => (score(lang) > score(best) ? lang : best));
}
