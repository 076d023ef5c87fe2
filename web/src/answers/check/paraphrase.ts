/** Checks an English draft that may be in the model's own words. */

import { type CheckInput, check } from "./check";
import { checkCode } from "./exact";
import { type VerifiedResult, type Verifier, verifyDraft } from "./verify";

/** In logits. A draft that keeps close to the site's wording is given the benefit of the doubt. */
const LEAST_SCORE = { close: -4, reworded: 0.5 };

export async function checkParaphrase(
  model: Verifier,
  draft: string,
  input: CheckInput,
): Promise<VerifiedResult> {
  const sections = input.evidence.map(({ title, section, sentences }) => ({
    heading: [title, section].filter(Boolean).join(" › "),
    text: sentences.join("\n"),
  }));
  const seen = sections.map(({ heading, text }) => `${heading}\n${text}`).join("\n");
  const exact = checkCode(draft, seen) ?? check(draft, { ...input, reworded: true });
  if (!exact.ok) return exact;
  const least = LEAST_SCORE[check(draft, input).ok ? "close" : "reworded"];
  return verifyDraft(model, draft, input.question, sections, least);
}
