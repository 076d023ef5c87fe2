/** The twin of search/inquiry.py, over candidates that the server found by vector alone. */

import { hasValue } from "../text/cues";
import { terms } from "../text/terms";
import { dot } from "./dot";
import type { Encoders } from "./encoders";
import { type Asked, inContext, judge, mean, type Reading, type Verdict } from "./judge";
import { Keywords } from "./keywords";
import { isEmpty, keywords, onlyValue, type Query, valueWanted, wordings } from "./query";
import { type Calibration, type Candidate, type Candidates, textOf } from "./types";

const SHORTLIST = 8;
const RRF_K = 20;
const EARLIER_TERM = 0.8;
const EARLIER_RANKING = 0.5;
const TRANSLATED_VECTORS = 4;

export interface Finding {
  passages: Candidate[];
  verdict: Verdict | undefined;
  confidence: number;
  followUp: boolean;
}

type Ranking = [weight: number, Candidate[]];

export class Inquiry {
  readonly #keywords: Keywords;
  readonly #reranks: boolean;
  readonly #translated: boolean;
  readonly #calibration: Calibration;

  /** The candidates' similarities are with the question and then, if any, with it in full. */
  constructor(
    private readonly query: Query,
    private readonly found: Candidates,
    private readonly encoders: Encoders,
    private readonly signal: AbortSignal,
  ) {
    const { embedder, reranker } = encoders.models;
    const own = query.lang in found.languages;
    const judgedBy = own && query.lang === "en" && reranker ? reranker : embedder;
    this.#keywords = new Keywords(found);
    this.#reranks = judgedBy === reranker;
    this.#translated = !own && embedder.multilingual;
    this.#calibration = judgedBy.calibration;
  }

  async find(followUp: boolean): Promise<Finding> {
    if (isEmpty(this.query)) return { passages: [], verdict: undefined, confidence: 0, followUp };
    const { order, read } = this.#calibration;
    const asked = wordings(this.query, followUp);
    const value = valueWanted(this.query, followUp);
    const shortlist = [];
    for (const [passage, fused] of this.#fused(followUp).slice(0, SHORTLIST)) {
      const score = await this.#scorePassage(passage, asked);
      const holds = Number(hasValue(textOf(passage.lines), value));
      const merit = order.passage * score + order.fused * fused + order.value * holds;
      shortlist.push({ passage, fused, score, merit });
    }
    shortlist.sort((a, b) => b.merit - a.merit);

    const readings: Reading[] = [];
    for (const { passage, fused, score } of shortlist.slice(0, read)) {
      readings.push({
        ...passage,
        fused,
        score,
        lineScores: await this.#scoreLines(passage, asked),
      });
    }
    const lang = readings[0]?.lang ?? this.query.lang;
    const verdict = judge(
      readings,
      shortlist.slice(read).map(({ score }) => score),
      this.#asked(lang, followUp),
      this.#keywords.passages(lang),
      this.#calibration,
    );
    const passages = shortlist.map(({ passage }) => passage);
    return { passages, verdict, confidence: verdict?.confidence ?? 0, followUp };
  }

  #fused(followUp: boolean): [Candidate, number][] {
    const { question, inFull, leans } = this.query;
    const rankings = this.#rankings(question);
    const byOwnWords = rankings[0]?.[1] ?? [];
    for (const [weight, ranking] of followUp ? this.#rankings(inFull) : []) {
      const reordered = ranking.filter((passage) => byOwnWords.includes(passage));
      rankings.push(leans ? [weight, ranking] : [EARLIER_RANKING * weight, reordered]);
    }
    const total = rankings.reduce((sum, [weight]) => sum + weight, 0);
    const scores = new Map<Candidate, number>();
    for (const [weight, ranking] of rankings) {
      for (const [rank, passage] of ranking.entries()) {
        scores.set(passage, (scores.get(passage) ?? 0) + (weight * RRF_K) / (RRF_K + rank) / total);
      }
    }
    return [...scores].sort((a, b) => b[1] - a[1]);
  }

  #rankings(text: string): Ranking[] {
    const byVector = this.found.candidates.toSorted(
      (a, b) => this.#similarity(b, text) - this.#similarity(a, text),
    );
    return [
      [1, this.#keywords.rank(keywords(text, this.query.lang))],
      [this.#translated ? TRANSLATED_VECTORS : this.#calibration.vectors, byVector],
    ];
  }

  #similarity({ similarities }: Candidate, wording: string): number {
    return similarities[wording === this.query.question ? 0 : 1] ?? 0;
  }

  async #scorePassage(passage: Candidate, asked: string[]): Promise<number> {
    if (!this.#reranks) return mean(asked.map((wording) => this.#similarity(passage, wording)));
    return this.#score(`${passage.context}\n${textOf(passage.lines)}`, asked);
  }

  async #scoreLines({ context, lines }: Candidate, asked: string[]): Promise<number[]> {
    const heading = this.#reranks ? context : (context.split(" › ").at(-1) ?? "");
    const scores = [];
    for (const text of inContext(heading, lines)) scores.push(await this.#score(text, asked));
    return scores;
  }

  async #score(text: string, asked: string[]): Promise<number> {
    const { encoders, signal } = this;
    const scores = [];
    for (const wording of asked) {
      scores.push(
        this.#reranks
          ? await encoders.rerank(wording, text, signal)
          : dot(
              await encoders.embed(wording, "query", signal),
              await encoders.embed(text, "passage", signal),
            ),
      );
    }
    return mean(scores);
  }

  #asked(lang: string, followUp: boolean): Asked {
    const { question, inFull, leans } = this.query;
    const weigh = (text: string, factor: number) =>
      terms(keywords(text, this.query.lang), lang).map((term): [string, number] => [
        term,
        factor * this.#keywords.weight(term, lang),
      ]);
    const latest = new Map(weigh(question, 1));
    const weights = new Map([...(followUp ? weigh(inFull, EARLIER_TERM) : []), ...latest]);
    const sameTopic = !followUp || (leans && latest.size < 2);
    return {
      weights,
      own: sameTopic ? new Map() : latest,
      length: (leans && latest.size ? latest : weights).size,
      value: valueWanted(this.query, followUp),
      onlyValue: onlyValue(this.query),
      translated: this.#translated,
    };
  }
}
