/** Ranks passages by whether they answer, and marks where. Mirrors the server's judge.py. */

import type { Judge } from "../models/encoders/judge";
import type { Candidate } from "../shared/api";
import { length } from "../shared/text/characters";
import { words } from "../shared/text/terms";
import { partsOf, textOf } from "./lines";
import type { Hit } from "./retrieve";
import type { Query } from "./understand";

// The judge reads as many passages as fit this, which bounds its time.
const [CHARACTERS, FEWEST, MOST] = [8000, 5, 16];
const MOST_CARDS = 2;
const ECHO_WORDS = 4;

export interface JudgedPassage {
  passage: Candidate;
  /** The log-odds that it answers, against nothing answering. */
  logOdds: number;
  /** For each line, the chance that it is the decisive one. A heading or an echo has none. */
  weights: number[];
  /** For each line, its most decisive part. */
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
  const said = normalized(message);
  const { calibration } = model;
  // A card may answer "Can I talk to someone?", but no page answers small talk or a lone "?".
  const asks = intent === "question" && wordings.flatMap(words).length > 0;
  // The judge is not trained on these intents and scores them at random, so only an exact card
  // fits.
  const smallTalk = ["greeting", "thanks", "goodbye"].includes(intent);
  const usable = ({ passage }: Hit) =>
    (asks || passage.card) &&
    (!smallTalk || normalized(passage.section) === said) &&
    quotable(passage, said).includes(true);
  let ranked: JudgedPassage[] = [];
  for (const hit of shortlist(hits.filter(usable))) {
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
    ranked.push({ passage, logOdds, ...byLine(passage, marks, said) });
  }
  ranked.sort((a, b) => b.logOdds - a.logOdds);
  const cards = ranked.filter(({ passage }) => passage.card);
  const exactCard = cards.find(({ passage }) => normalized(passage.section) === said);
  if (exactCard) return { ranked: [exactCard], confidence: 1 };
  if (cards[0] && cards[0].logOdds > 0) ranked = [cards[0]];
  return { ranked, confidence: ranked[0] ? 1 / (1 + Math.exp(-ranked[0].logOdds)) : 0 };
}

function shortlist(hits: Hit[]): Hit[] {
  let [count, size] = [0, 0];
  for (const { passage } of hits.slice(0, MOST)) {
    size += length(passage.context + textOf(passage.lines));
    if (count < FEWEST || size <= CHARACTERS) count++;
  }
  const cards = hits.slice(count).filter(({ passage }) => passage.card);
  return [...hits.slice(0, count), ...cards.slice(0, MOST_CARDS)];
}

const normalized = (text: string) => ` ${words(text).join(" ")} `;

/** Which lines may be quoted: not headings, and not text that the visitor pasted. */
function quotable({ lines, card }: Candidate, said: string): boolean[] {
  const echoes = (text: string) =>
    words(text).length >= ECHO_WORDS && said.includes(normalized(text));
  return lines.map(({ kind, text }) => kind !== "heading" && (card || !echoes(text)));
}

function byLine(passage: Candidate, marks: number[], said: string) {
  const chances = marks.slice(1);
  const allowed = quotable(passage, said);
  const lines = passage.lines.map((line, i) => {
    const parts = partsOf(line);
    const own = chances.splice(0, parts.length);
    const weight = allowed[i] ? own.reduce((sum, chance) => sum + chance, 1e-9) : 0;
    return { weight, value: parts[own.indexOf(Math.max(...own))]?.trim() ?? "" };
  });
  const total = lines.reduce((sum, { weight }) => sum + weight, 0);
  return {
    weights: lines.map(({ weight }) => weight / total),
    values: lines.map(({ value }) => value),
  };
}
