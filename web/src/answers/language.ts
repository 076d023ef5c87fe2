/** Detects a message's language. Mirrors the server's language.py. */

import type { Classification } from "../models/encoders/judge";
import { FUNCTION_WORDS, identifiers, isFunctionWord, words } from "../shared/text/terms";

const FEWEST_LETTERS = 4;
const [ASSUMED, JUDGE] = [0.8, 2.5];

/** `site` has the site's languages, the largest first. */
export function messageLanguage(
  text: string,
  classes: Classification,
  assumed: string | null | undefined,
  site: string[],
): string {
  const usual = assumed || site[0] || "en";
  const code = words(identifiers(text).join(" "));
  const said = words(text).filter((word) => !code.includes(word) && !/^\p{Nd}+$/u.test(word));
  const letters = said.join("");
  const ascii = /^\p{ASCII}*$/u.test(letters);
  if (ascii && letters.length < FEWEST_LETTERS) return usual;
  // Trust the judge's guess except for a single search word, which is often a loan word.
  const trustJudge = said.length > 1 || classes.intent !== "question" || !ascii;
  const support = (lang: string) =>
    said.filter((word) => isFunctionWord(word, lang)).length +
    (lang === usual ? ASSUMED : 0) +
    (trustJudge ? JUDGE * (classes.languages.get(lang) ?? 0) : 0);
  return [usual, ...site, ...FUNCTION_WORDS.keys(), ...classes.languages.keys()].reduce(
    (best, lang) => (support(lang) > support(best) ? lang : best),
  );
}
