/** The twin of answers/judge.py: which passage answers, where in it, and how sure that is. */

import type { Judge } from "../models/encoders/judge";
import { length } from "../shared/text/characters";
import { words } from "../shared/text/terms";
import { type Candidate, partsOf, textOf } from "./candidates";
import type { Hit } from "./retrieve";
import type { Query } from "./understand";

// The judge reads as many passages as fit this, which bounds its time.
const [CHARACTERS, FEWEST, MOST] = [8000, 5, 16];
const MOST_CARDS = 2;
const ECHO_WORDS = 4;

export interface Judged {
  passage: Candidate;
  /** The log-odds that it answers, against nothing answering. */
  merit: number;
  /** For each line, the chance that it is the decisive one. A heading or an echo has none. */
  weights: number[];
  /** For each line, its most decisive part. */
  values: string[];
}

export interface Verdict {
  ranked: Judged[];
  confidence: number;
}

export async function judge(
  { intent, message, earlier, wordings }: Query,
  hits: Hit[],
  model: Judge,
): Promise<Verdict> {
  const said = spaced(message);
  const fitted = model.calibration;
  // A card may answer "Can I talk to someone?", but no page answers small talk or a lone "?".
  const asks = intent === "question" && wordings.flatMap(words).length > 0;
  // The judge has not learnt to read these against a passage, and scores them at random.
  const courtesy = ["greeting", "thanks", "goodbye"].includes(intent);
  const usable = ({ passage }: Hit) =>
    (asks || passage.card) &&
    (!courtesy || spaced(passage.section) === said) &&
    quotable(passage, said).includes(true);
  let ranked: Judged[] = [];
  for (const hit of shortlist(hits.filter(usable))) {
    const { passage } = hit;
    const parts = [passage.context, ...passage.lines.flatMap(partsOf)];
    const { score, marks } = await model.read({ message, earlier, parts });
    const merit =
      fitted.score * score +
      fitted.keywords * hit.keywords +
      fitted.meaning * hit.meaning +
      fitted.coverage * hit.coverage +
      fitted.length * Math.log(length(message)) +
      fitted.offset;
    ranked.push({ passage, merit, ...byLine(passage, marks, said) });
  }
  ranked.sort((a, b) => b.merit - a.merit);
  const cards = ranked.filter(({ passage }) => passage.card);
  const own = cards.find(({ passage }) => spaced(passage.section) === said);
  if (own) return { ranked: [own], confidence: 1 };
  if (cards[0] && cards[0].merit > 0) ranked = [cards[0]];
  return { ranked, confidence: ranked[0] ? 1 / (1 + Math.exp(-ranked[0].merit)) : 0 };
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

const spaced = (text: string) => ` ${words(text).join(" ")} `;

/** Neither a heading nor what the visitor pasted is an answer. */
function quotable({ lines, card }: Candidate, said: string): boolean[] {
  const echoes = (text: string) => words(text).length >= ECHO_WORDS && said.includes(spaced(text));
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
