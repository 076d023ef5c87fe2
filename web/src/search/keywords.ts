/** BM25 over the candidates, with the whole site's word statistics. */

import { terms } from "../text/terms";
import { type Candidate, type Candidates, textOf } from "./types";

const K1 = 1.2;
const B = 0.75;

export class Keywords {
  readonly #found: Candidates;
  readonly #terms: Map<Candidate, string[]>;
  readonly #weights = new Map<string, number>();

  constructor(found: Candidates) {
    this.#found = found;
    this.#terms = new Map(
      found.candidates.map((each) => [
        each,
        terms(`${each.context}\n${textOf(each.lines)}`, each.lang),
      ]),
    );
    for (const [lang, { weights }] of Object.entries(found.languages)) {
      for (const [word, weight] of Object.entries(weights)) {
        this.#weights.set(`${lang} ${terms(word, lang)[0]}`, weight);
      }
    }
  }

  passages(lang: string): number {
    return this.#found.languages[lang]?.passages ?? 0;
  }

  /** A term that no candidate has is taken to be on one page at most. */
  weight(term: string, lang: string): number {
    return this.#weights.get(`${lang} ${term}`) ?? Math.log(1 + this.passages(lang));
  }

  /** The candidates that have any of the text's terms, best first. */
  rank(text: string): Candidate[] {
    const scored = [...this.#terms].map(([candidate, found]) => {
      const { lang } = candidate;
      const length = found.length / (this.#found.languages[lang]?.mean_length ?? 1);
      let score = 0;
      for (const term of new Set(terms(text, lang))) {
        const count = found.filter((other) => other === term).length;
        score += (this.weight(term, lang) * count * (K1 + 1)) / (count + K1 * (1 - B + B * length));
      }
      return { candidate, score };
    });
    scored.sort((a, b) => b.score - a.score);
    return scored.flatMap(({ candidate, score }) => (score > 0 ? candidate : []));
  }
}
