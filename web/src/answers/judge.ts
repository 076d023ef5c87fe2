/** Ranks passages by whether they answer, and marks where. Mirrors src/tabside/answers/judge.py. */

import type { Judge } from "../models/encoders/judge";
import type { Candidate } from "../shared/api";
import { length } from "../shared/text/characters";
import { words } from "../shared/text/terms";
import { partsOf, textOf } from "./lines";
import type { Hit } from "./retrieve";
import type { Query } from "./understand";

// The judge reads only as many passages as fit this length, to bound its running time.
const [SHORTLIST_CHARACTERS, MIN_SHORTLIST] = [8000, 5];
// The message is read again with each passage, but only about this much of it.
const MESSAGE_CHARACTERS = 600;
const MAX_EXTRA_CARDS = 2;
// A line of at least this many words that the message contains was pasted by the visitor.
const ECHO_WORDS = 4;
const COURTESY_INTENTS = ["greeting", "thanks", "goodbye"];

export interface JudgedPassage {
  passage: Candidate;
  /** The log-odds that it answers, against nothing answering. */
  logOdds: number;
  /** For each line, the probability that it holds the answer. It is 0 for an unquotable line. */
  weights: number[];
  /** For each line, the part most likely to hold the answer: a table cell, or the whole line. */
  values: string[];
}

export interface Ranking {
  ranked: JudgedPassage[];
  confidence: number;
}

export async function judge(
  { intent, message, earlier, wordings }: Query,
  hits: Hit[],
  model: Judge,
): Promise<Ranking> {
  const asked = paddedWords(message);
  const { calibration } = model;
  // A card may answer "Can I talk to someone?", but no page answers small talk or a lone "?".
  const isQuestion = intent === "question" && wordings.flatMap(words).length > 0;
  // The judge was not trained to score passages against these, so require an exact card match.
  const courtesy = COURTESY_INTENTS.includes(intent);
  const usable = ({ passage }: Hit) =>
    (isQuestion || passage.card) &&
    (!courtesy || isExactCardMatch(passage, asked)) &&
    quotable(passage, asked).includes(true);
  let ranked: JudgedPassage[] = [];
  for (const hit of shortlist(hits.filter(usable), message, calibration.shortlist)) {
    const { passage } = hit;
    const parts = [passage.context, ...passage.lines.flatMap(partsOf)];
    const { score, marks } = await model.read({ message, earlier, parts });
    const logOdds =
      calibration.score * score +
      calibration.keywords * hit.keywords +
      calibration.meaning * hit.meaning +
      calibration.coverage * hit.coverage +
      calibration.length * Math.log(length(message)) +
      calibration.offset;
    ranked.push({ passage, logOdds, ...byLine(passage, marks, asked) });
  }
  ranked.sort((a, b) => b.logOdds - a.logOdds);
  const cards = ranked.filter(({ passage }) => passage.card);
  const exactCard = cards.find(({ passage }) => isExactCardMatch(passage, asked));
  if (exactCard) return { ranked: [exactCard], confidence: 1 };
  if (cards[0] && cards[0].logOdds > 0) ranked = [cards[0]];
  return { ranked, confidence: ranked[0] ? 1 / (1 + Math.exp(-ranked[0].logOdds)) : 0 };
}

function shortlist(hits: Hit[], message: string, most: number): Hit[] {
  let [count, size] = [0, 0];
  for (const { passage } of hits.slice(0, most)) {
    size += Math.min(length(message), MESSAGE_CHARACTERS);
    size += length(passage.context + textOf(passage.lines));
    if (count < MIN_SHORTLIST || size <= SHORTLIST_CHARACTERS) count++;
  }
  const cards = hits.slice(count).filter(({ passage }) => passage.card);
  return [...hits.slice(0, count), ...cards.slice(0, MAX_EXTRA_CARDS)];
}

/** The folded words with a space at each end, so that `includes` matches whole words only. */
const paddedWords = (text: string) => ` ${words(text).join(" ")} `;

const isExactCardMatch = ({ card, section }: Candidate, asked: string) =>
  card && paddedWords(section) === asked;

/** Neither a heading nor what the visitor pasted is an answer. */
function quotable({ lines, card }: Candidate, asked: string): boolean[] {
  const echoes = (text: string) =>
    words(text).length >= ECHO_WORDS && asked.includes(paddedWords(text));
  return lines.map(({ kind, text }) => kind !== "heading" && (card || !echoes(text)));
}

function byLine(passage: Candidate, marks: number[], asked: string) {
  const probabilities = marks.slice(1);
  const allowed = quotable(passage, asked);
  const lines = passage.lines.map((line, i) => {
    const parts = partsOf(line);
    const own = probabilities.splice(0, parts.length);
    const weight = allowed[i] ? own.reduce((sum, probability) => sum + probability, 1e-9) : 0;
    return { weight, value: parts[own.indexOf(Math.max(...own))]?.trim() ?? "" };
  });
  const total = lines.reduce((sum, { weight }) => sum + weight, 0);
  return {
    weights: lines.map(({ weight }) => weight / total),
    values: lines.map(({ value }) => value),
  };
}
