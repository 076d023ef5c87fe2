/** Stems words in the languages that Snowball covers. */

import { stemmer as greek } from "@orama/stemmers/greek";
import snowball from "snowball-stemmers";

const ALGORITHMS = new Map(
  Object.entries({
    ar: "arabic",
    ca: "catalan",
    cs: "czech",
    da: "danish",
    de: "german",
    en: "english",
    es: "spanish",
    eu: "basque",
    fi: "finnish",
    fr: "french",
    ga: "irish",
    hu: "hungarian",
    hy: "armenian",
    it: "italian",
    nl: "dutch",
    no: "norwegian",
    pt: "portuguese",
    ro: "romanian",
    ru: "russian",
    sv: "swedish",
    ta: "tamil",
    tr: "turkish",
  }),
);
const stemmers = new Map<string, snowball.Stemmer>([["el", { stem: greek }]]);

/**
 * A folded word's Snowball stem, or the word itself in a language without one. These ports are
 * older than the server's, so never compare a stem made here with one made there.
 */
export function stem(word: string, lang: string): string {
  const algorithm = ALGORITHMS.get(lang);
  if (algorithm && !stemmers.has(lang)) stemmers.set(lang, snowball.newStemmer(algorithm));
  return stemmers.get(lang)?.stem(word) ?? word;
}
