/** Splits a draft into sentences that keep their white space, so that together they are the draft. */

import { blankCode } from "../../shared/text/code";
import { sentences } from "../../shared/text/sentences";

export function splitDraft(draft: string): string[] {
  const starts = sentenceStarts(blankCode(draft));
  return starts.map((start, at) => draft.slice(start, starts[at + 1]));
}

function sentenceStarts(text: string): number[] {
  const starts = [0];
  let searched = 0;
  for (const sentence of sentences(text)) {
    const start = text.indexOf(sentence, searched);
    if (start < 0) continue;
    // A list's marker goes with the sentence after it.
    const lineBreak = text.slice(searched, start).lastIndexOf("\n");
    if (searched) starts.push(lineBreak < 0 ? start : searched + lineBreak + 1);
    searched = start + sentence.length;
  }
  return starts;
}
