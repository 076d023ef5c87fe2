/** Scores candidates by BM25. Mirrors src/tabside/index/keywords.py. */

import type { Candidate, Statistics } from "../shared/api";
import { searchTerms, terms } from "../shared/text/terms";
import { textOf } from "./lines";
import { corrections } from "./spelling";

const [K1, B] = [1.2, 0.75];
const MAX_CORRECTED_TERMS = 8;

/** For the candidates of one language. */
export class Keywords {
  readonly #weights = new Map<string, number>();

  constructor(
    private readonly lang: string,
    private readonly site: Statistics,
  ) {
    for (const [word, weight] of Object.entries(site.weights)) {
      this.#weights.set(terms(word, lang)[0] ?? word, weight);
    }
    for (const [name, weight] of Object.entries(site.identifiers)) this.#weights.set(name, weight);
  }

  /** Scores a candidate as a share of what one with each of the text's terms once would get. */
  scorer(text: string): (candidate: Candidate) => number {
    const wanted = [...new Set(searchTerms(text, this.lang))];
    const unknown = wanted.filter((term) => !this.#weights.has(term)).slice(0, MAX_CORRECTED_TERMS);
    const known = [...this.#weights.keys()]
      .sort()
      .sort((a, b) => this.#weight(a) - this.#weight(b));
    const forms = wanted.map((term) => {
      const guesses = unknown.includes(term) ? corrections(term, known) : [];
      return guesses.length ? guesses : [term];
    });
    let total = 0;
    for (const each of forms) total += Math.max(...each.map((form) => this.#weight(form)));

    return ({ context, lines }) => {
      const found = searchTerms(`${context}\n${textOf(lines)}`, this.lang);
      const damping = K1 * (1 - B + (B * found.length) / this.site.mean_length);
      let score = 0;
      for (const form of forms.flat()) {
        const count = found.filter((term) => term === form).length;
        score += (this.#weight(form) * count * (K1 + 1)) / (count + damping);
      }
      return score / (total || 1);
    };
  }

  /** A term that no candidate has is taken to be nowhere on the site. */
  #weight(term: string): number {
    return this.#weights.get(term) ?? Math.log(2 + 2 * this.site.passages);
  }
}
