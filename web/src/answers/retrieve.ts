/** Orders the server's candidates for the judge. Mirrors src/tabside/answers/retrieve.py. */

import type { Candidate, CandidatesReply } from "../shared/api";
import { identifiers } from "../shared/text/terms";
import { Keywords } from "./keywords";
import { textOf } from "./lines";
import type { Query } from "./understand";

/** How many passages vector search returns. */
const NEAREST_COUNT = 64;
const POOL_SIZE = 24;
// This many of the best hits also bring the next passage of their section.
const NEXT_PASSAGE_FOR_TOP = 2;
// Across languages a shared word is an accident, and only the vectors carry meaning.
const CROSS_LANGUAGE_KEYWORD_WEIGHT = 0.25;

export interface Hit {
  passage: Candidate;
  /** BM25, scaled so that the best passage has 1. */
  keywords: number;
  /** Cosine similarity, scaled so that the nearest has 1 and the last of `NEAREST_COUNT` has 0. */
  meaning: number;
  /** BM25, scaled so that a passage with each of the question's terms once has about 1. */
  coverage: number;
}

/** The best passages first. */
export function retrieve(
  { lang, message, wordings }: Query,
  { candidates, languages }: CandidatesReply,
): Hit[] {
  const hits = candidates.map((passage) => ({ passage, keywords: 0, meaning: 0, coverage: 0 }));
  const indexes = Object.entries(languages).map(([lang, site]) => ({
    lang,
    index: new Keywords(lang, site),
  }));
  const keywordWeight = lang in languages ? 1 : CROSS_LANGUAGE_KEYWORD_WEIGHT;
  for (const [at, wording] of wordings.entries()) {
    const scorers = new Map(indexes.map(({ lang, index }) => [lang, index.scorer(wording)]));
    const scores = candidates.map((each) => scorers.get(each.lang)?.(each) ?? 0);
    const cosines = candidates.map(({ similarities }) => similarities[at] ?? 0);
    const nearest = cosines.toSorted((a, b) => b - a).slice(0, NEAREST_COUNT);
    const [best, top] = [Math.max(1e-9, ...scores), Math.max(...nearest)];
    const spread = Math.max(top - Math.min(...nearest), 1e-9);
    for (const [i, hit] of hits.entries()) {
      const [score = 0, cosine = 0] = [scores[i], cosines[i]];
      hit.coverage += score / wordings.length;
      hit.keywords += (keywordWeight * score) / best / wordings.length;
      hit.meaning += Math.max(1 - (top - cosine) / spread, 0) / wordings.length;
    }
  }
  hits.sort((a, b) => b.keywords + b.meaning - (a.keywords + a.meaning));
  return promoteNextPassages(matchIdentifierCase(distinct(hits), message)).slice(0, POOL_SIZE);
}

function distinct(hits: Hit[]): Hit[] {
  const keys = hits.map(({ passage }) => `${passage.card} ${textOf(passage.lines)}`);
  return hits.filter((_, i) => keys.indexOf(keys[i] ?? "") === i);
}

/** If a hit has -V as it was typed, drops those with only -v. The models ignore case. */
function matchIdentifierCase(hits: Hit[], message: string): Hit[] {
  const found = hits.map(({ passage }) =>
    identifiers(`${passage.context} ${textOf(passage.lines)}`),
  );
  const exact = identifiers(message).filter((name) => found.some((names) => names.includes(name)));
  const alike = (name: string) => exact.some((each) => each.toLowerCase() === name.toLowerCase());
  return hits.filter(
    (_, i) => found[i]?.some((name) => exact.includes(name)) || !found[i]?.some(alike),
  );
}

/** Moves up the passage after each top hit. An error's fix often follows its description. */
function promoteNextPassages(hits: Hit[]): Hit[] {
  const [leaders, rest] = [hits.slice(0, NEXT_PASSAGE_FOR_TOP), hits.slice(NEXT_PASSAGE_FOR_TOP)];
  const follows = ({ passage: { id, url } }: Hit) =>
    Number(leaders.some(({ passage }) => passage.id + 1 === id && passage.url === url));
  return [...leaders, ...rest.sort((a, b) => follows(b) - follows(a))];
}
