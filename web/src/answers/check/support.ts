/** Pairs each sentence of a draft that has passed with the site's sentences that it rests on. */

import type { WrittenSentence } from "../../shared/api";
import { sentences } from "../../shared/text/sentences";
import { closest, match } from "./align";
import type { CheckInput } from "./check";
import { parseDraft } from "./claims";
import { readEvidence } from "./evidence";
import { lexicon } from "./lexicon";

/** The sentences keep their white space, so that together they are the draft. */
export function withSupport(draft: string, input: CheckInput): WrittenSentence[] {
  const facts = readEvidence(input.evidence);
  const asserted = facts.filter(({ source }) => source.asserts);
  const starts: number[] = [];
  let searched = 0;
  for (const sentence of sentences(draft)) {
    const start = draft.indexOf(sentence, searched);
    if (start < 0) continue;
    starts.push(starts.length ? start : 0);
    searched = start + sentence.length;
  }
  return starts.map((start, at) => {
    const text = draft.slice(start, starts[at + 1]);
    // Only the first sentence, such as a bare "Yes.", takes its subject from the question.
    const { claims } = parseDraft(text, at ? "" : input.question, facts, lexicon(input.lang));
    const support = claims.flatMap((claim) => {
      const fact = closest(claim, asserted);
      return fact && match(claim, fact) > 0 ? fact.source.text : [];
    });
    return { text, support: [...new Set(support)] };
  });
}
