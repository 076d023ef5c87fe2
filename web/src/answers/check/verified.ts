/** Checks an English draft: code compares what must be exact, and the verifier reads the rest. */

import { HEADING } from "../../models/encoders/claims";
import type { WrittenSentence } from "../../shared/api";
import { sentences } from "../../shared/text/sentences";
import { words } from "../../shared/text/terms";
import type { Section } from "../taught/prompts";
import type { TracedEngine } from "../traced-engine";
import { checkExact } from "./exact";
import { lexicon } from "./lexicon";
import { type Rejection, reject } from "./result";
import { checkRuns } from "./runs";
import { checkShape } from "./shape";
import { splitDraft } from "./split";

/** In logits. */
const LEAST_SCORE = 1;
/** The writer's Yes or No is too often wrong to show, and the verifier cannot tell when. */
const YES_OR_NO = /^(?:Yes|No)[.,:;!]\s*(\p{Ll}(?=\p{Ll}*\s))?/u;
const BARE_WORDS = 2;
const MOST_SUPPORT = 3;

/** `scores` has the verifier's logit for each sentence that it read. */
export type VerifiedResult = (Rejection | { ok: true; sentences: WrittenSentence[] }) & {
  scores?: number[];
};

export async function checkVerified(
  model: Pick<TracedEngine, "verify">,
  draft: string,
  question: string,
  sections: Section[],
): Promise<VerifiedResult> {
  const seen = sections.map(({ heading, text }) => `${heading}\n${text}`).join("\n");
  const shown = withoutYesOrNo(draft);
  const { but, conditions } = lexicon("en");
  const [opener = ""] = words(shown);
  // "No, unless you are a resident." means nothing without its No.
  const leansOnIt =
    /^\w+,/.test(draft) && (but.has(opener) || conditions.has(opener) || opener === "as");
  if (shown !== draft && leansOnIt) return reject("incomplete", shown);
  const rejection =
    checkShape(shown, question, seen, lexicon("en")) ??
    checkExact(shown, seen) ??
    checkRuns(shown, seen);
  if (rejection) return rejection;

  const evidence = sections.flatMap(({ heading, text }) => [HEADING + heading, ...sentences(text)]);
  const passed: WrittenSentence[] = [];
  const scores: number[] = [];
  const claims = claimsIn(draft);
  for (const [at, text] of claims.entries()) {
    const context = `${question} ${claims[at - 1] ?? ""}`.trim();
    const { score, marks } = await model.verify({ text: text.trim(), context, evidence });
    scores.push(score);
    if (!(score >= LEAST_SCORE)) return { ...reject("unsupported", text.trim()), scores };
    passed.push({ text: at ? text : withoutYesOrNo(text), support: supportIn(evidence, marks) });
  }
  return { ok: true, sentences: passed, scores };
}

const withoutYesOrNo = (text: string) =>
  text.replace(YES_OR_NO, (_, next = "") => next.toUpperCase());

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
