/** Checks that what a draft adds to its question is copied from a chosen sentence. */

import { fold, terms } from "../../shared/text/terms";
import type { ParsedDraft } from "./claims";
import { type Rejection, reject } from "./result";

const WORD = /[\p{L}\p{N}\p{M}]+/gu;

/**
 * A small model often picks the wrong name out of the right passage, using only the site's own
 * words. So new words must be one stretch of an anchor: a sentence that the search chose.
 */
export function checkCopiedWords(
  draft: string,
  anchors: string[],
  parsed: ParsedDraft,
): Rejection | undefined {
  const { language, question, isYesNo } = parsed;
  if (isYesNo || anchors.length === 0) return undefined;
  const asked = new Set(terms(question.text, language.lang));
  const newTerms = (text: string) => terms(text, language.lang).filter((term) => !asked.has(term));
  const added = new Set(newTerms(draft));
  const isNewWord = (word: string) => newTerms(word).some((term) => !language.fillers.has(term));
  const phrases = runs(fold(draft), isNewWord, (word) =>
    terms(word, language.lang).some((term) => asked.has(term)),
  );

  const isCopiedFrom = (anchor: string) => {
    const offered = newTerms(anchor);
    const taken = new Set(offered.filter((term) => added.has(term)));
    // A row or a list has no sentence to copy, so any sentence made of it is new.
    if (!/[.!?]\W*$/.test(anchor) || anchor.includes("•")) return taken.size > 0;
    const copied = phrases.every((phrase) => fold(anchor).includes(phrase));
    return phrases.length > 0 && copied && isContiguous(offered, taken);
  };
  return anchors.some(isCopiedFrom) ? undefined : reject("stray", phrases.join(", "));
}

/** The pieces of a text that start and end on a wanted word and hold no word that `breaks`. */
function runs(text: string, wanted: (word: string) => boolean, breaks: (word: string) => boolean) {
  const spans: [number, number][] = [];
  let open: [number, number] | undefined;
  for (const { 0: word, index } of text.matchAll(WORD)) {
    if (breaks(word)) open = undefined;
    if (!wanted(word)) continue;
    open ??= [index, index];
    if (spans.at(-1) !== open) spans.push(open);
    open[1] = index + word.length;
  }
  return spans.map((span) => text.slice(...span));
}

/** Whether some run of the terms holds all the wanted ones and no other. */
function isContiguous(terms: string[], wanted: Set<string>): boolean {
  let run = new Set<string>();
  for (const term of terms) {
    if (!wanted.has(term)) run = new Set();
    else if (run.add(term).size === wanted.size) return true;
  }
  return false;
}
