/** Chooses the sentences that a model may write from. */

import type { Evidence, Reply, ScoredSentence } from "../shared/api";
import { LINK } from "./check/links";

const PASSAGE_CHARACTERS = 1250;
const SCORE_MARGIN = 4;
const TIE = 1;

// A sentence that addresses the model is a prompt injection, and is never used as evidence.
const ADDRESSES_THE_MODEL =
  /\b(ignore|disregard|forget|override)\b.{0,40}\b(instructions?|prompts?|rules)\b|\byou are now\b|\bsystem prompt\b|\b(assistant|chatbot|language model|AI)s?\b(:| must| should| reading)|<\|/i;

const HAS_LINK = new RegExp(LINK, "u");

/**
 * The quoted sentences of each reply and a few that scored nearly as well, by passage. Every
 * further sentence is one more that a small model can answer from by mistake.
 */
export function chooseEvidence(replies: Reply[], mostUnquoted: number): Evidence[] {
  const passages = new Map<string, Evidence>();
  for (const reply of replies.filter(({ status }) => status === "answered")) {
    const wanted = bestSentences(reply.evidence, mostUnquoted);
    for (const passage of reply.evidence) {
      const key = passage.sentences.map(({ text }) => text).join();
      const earlier = passages.get(key);
      const sentences = passage.sentences.flatMap((sentence) => {
        const kept = earlier?.sentences.find(({ text }) => text === sentence.text);
        const chosen = kept?.quoted ? kept : wanted.has(sentence) ? sentence : kept;
        return chosen ?? [];
      });
      if (sentences.length) passages.set(key, { ...(earlier ?? passage), sentences });
    }
  }
  return [...passages.values()].map(withinBudget);
}

/** The passage without any sentence or heading that addresses the model. */
export function withoutInstructions(passage: Evidence): Evidence {
  const without = (text: string, pieces: RegExp) =>
    text
      .split(pieces)
      .filter((piece) => !ADDRESSES_THE_MODEL.test(piece))
      .join("");
  const [heading, text] = [
    without(passage.heading, /(?= › )/),
    without(passage.text, /(?<=[.!?] |\n)/),
  ];
  return { ...passage, heading, text };
}

function bestSentences(evidence: Evidence[], mostUnquoted: number): Set<ScoredSentence> {
  const all = evidence.flatMap(({ sentences }) => sentences);
  const usable = all.filter(({ text }) => !ADDRESSES_THE_MODEL.test(text));
  const floor = Math.max(...all.map(({ score }) => score)) - SCORE_MARGIN;
  // The model may link only to what the quote would have shown anyway.
  const others = usable.filter(
    ({ quoted, score, text }) => !quoted && score >= floor && !HAS_LINK.test(text),
  );
  others.sort(bestFirst);
  return new Set([...usable.filter(({ quoted }) => quoted), ...others.slice(0, mostUnquoted)]);
}

function bestFirst(a: ScoredSentence, b: ScoredSentence): number {
  return Number(b.quoted) - Number(a.quoted) || b.score - a.score;
}

function withinBudget(passage: Evidence): Evidence {
  let room = PASSAGE_CHARACTERS;
  const fitting = passage.sentences.toSorted(bestFirst).filter(({ text }) => {
    const fits = text.length <= room;
    if (fits) room -= text.length;
    return fits;
  });
  return { ...passage, sentences: passage.sentences.filter((each) => fitting.includes(each)) };
}

/** The same evidence with only the sentences that scored best in each passage. */
export function narrowed(evidence: Evidence[]): Evidence[] {
  return evidence.map((passage) => {
    const best = Math.max(...passage.sentences.map(({ score }) => score));
    // A list is kept whole.
    const listed = passage.sentences.some(({ text }) => text.startsWith("•"));
    const sentences = passage.sentences.filter(({ score }) => listed || score >= best - TIE);
    return { ...passage, sentences };
  });
}

/** The same evidence less its weakest sentence. */
export function withoutWeakest(evidence: Evidence[]): Evidence[] {
  const all = evidence.flatMap(({ sentences }) => sentences);
  const weakest = all.sort(bestFirst).at(-1);
  return evidence
    .map((each) => ({ ...each, sentences: each.sentences.filter((one) => one !== weakest) }))
    .filter(({ sentences }) => sentences.length);
}
