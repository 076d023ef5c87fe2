/** Pairs each sentence of a draft that has passed with the site's sentences that it rests on. */

import type { WrittenSentence } from "../../shared/api";
import { closest, hasFigure } from "./align";
import type { CheckInput } from "./check";
import { type Claim, parseDraft } from "./claims";
import { type Fact, readEvidence } from "./evidence";
import { lexicon } from "./lexicon";
import { splitDraft } from "./split";

export function withSupport(draft: string, input: CheckInput): WrittenSentence[] {
  const facts = readEvidence(input.evidence);
  const asserted = facts.filter(({ source }) => source.asserts);
  return splitDraft(draft).map((text, at) => {
    // Only the first sentence, such as a bare "Yes.", takes its subject from the question.
    const parsed = parseDraft(text, at ? "" : input.question, facts, lexicon(input.lang));
    // Words cannot show which sentence a translation rests on.
    const support = (parsed.translated ? [] : parsed.claims).flatMap(
      (claim) =>
        closest(
          claim,
          asserted.filter((fact) => sharesWords(claim, fact)),
        )?.source.text ?? [],
    );
    return { text, support: [...new Set(support)] };
  });
}

/** In the fact's own sentence, and not only in its title or heading. */
function sharesWords({ content, clause }: Claim, fact: Fact): boolean {
  return (
    content.some((term) => fact.source.terms.has(term)) ||
    clause.figures.some((figure) => hasFigure(fact, figure))
  );
}
