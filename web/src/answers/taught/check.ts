/** Checks the taught writer's draft: it must keep to the site's words, and pass the verifier. */

import { words } from "../../shared/text/terms";
import { checkCells } from "../check/cells";
import { checkExact } from "../check/exact";
import { lexicon } from "../check/lexicon";
import { reject } from "../check/result";
import { checkRuns } from "../check/runs";
import { checkShape } from "../check/shape";
import { type VerifiedResult, type Verifier, verifyDraft } from "../check/verify";
import type { Section } from "./prompts";

/** In logits. */
const LEAST_SCORE = 1;
/** The writer's Yes or No is too often wrong to show, and the verifier cannot tell when. */
const YES_OR_NO = /^(?:Yes|No)[.,:;!]\s*(\p{Ll}(?=\p{Ll}*\s))?/u;

export async function checkDraft(
  model: Verifier,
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
  const result =
    checkShape(shown, question, seen, lexicon("en")) ??
    checkExact(shown, seen) ??
    checkCells(shown, seen) ??
    checkRuns(shown, seen) ??
    (await verifyDraft(model, draft, question, sections, LEAST_SCORE));
  const [first] = result.ok ? result.sentences : [];
  if (first) first.text = withoutYesOrNo(first.text);
  return result;
}

const withoutYesOrNo = (text: string) =>
  text.replace(YES_OR_NO, (_, next = "") => next.toUpperCase());
