/** Has the verifier read each sentence of an English draft, and find what supports it. */

import { HEADING } from "../../models/encoders/claims";
import type { WrittenSentence } from "../../shared/api";
import { sentences } from "../../shared/text/sentences";
import type { Section } from "../taught/prompts";
import type { TracedEngine } from "../traced-engine";
import { type Rejection, reject } from "./result";
import { splitDraft } from "./split";

const BARE_WORDS = 2;
const MOST_SUPPORT = 3;
const LIST_MARKER = /^\s*(?:[-*•]|\d{1,2}[.)])\s/;

export type Verifier = Pick<TracedEngine, "verify">;

/** `scores` has the verifier's logit for each sentence that it read. */
export type VerifiedResult = (Rejection | { ok: true; sentences: WrittenSentence[] }) & {
  scores?: number[];
};

/** `least` is the logit that each sentence must reach. */
export async function verifyDraft(
  model: Verifier,
  draft: string,
  question: string,
  sections: Section[],
  least: number,
): Promise<VerifiedResult> {
  const evidence = sections.flatMap(({ heading, text }) => [HEADING + heading, ...sentences(text)]);
  const passed: WrittenSentence[] = [];
  const scores: number[] = [];
  let before = "";
  for (const text of claimsIn(draft)) {
    const claim = text.replace(LIST_MARKER, "").trim();
    const context = `${question} ${before}`.trim();
    const { score, marks } = await model.verify({ text: claim, context, evidence });
    scores.push(score);
    if (!(score >= least)) return { ...reject("unsupported", claim), scores };
    passed.push({ text, support: supportIn(evidence, marks) });
    before = claim;
  }
  return { ok: true, sentences: passed, scores };
}

/** A bare Yes or No is checked with the sentence that explains it. */
function claimsIn(draft: string): string[] {
  const [first = "", ...rest] = splitDraft(draft);
  const bare = first.trim().split(" ").length <= BARE_WORDS;
  return bare ? [first + (rest.shift() ?? ""), ...rest] : [first, ...rest];
}

/** The likeliest sentence, and any others that are more likely than not, in the page's order. */
function supportIn(evidence: string[], marks: number[]): string[] {
  const ranked = evidence
    .map((text, at) => ({ text, at, mark: marks[at] ?? Number.NEGATIVE_INFINITY }))
    .filter(({ text }) => !text.startsWith(HEADING))
    .sort((a, b) => b.mark - a.mark);
  const chosen = ranked.filter(({ mark }, place) => place === 0 || mark > 0).slice(0, MOST_SUPPORT);
  return chosen.sort((a, b) => a.at - b.at).map(({ text }) => text);
}
