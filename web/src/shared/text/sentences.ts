/** Splits a model's draft into sentences. A page's sentences are split by the server. */

// Intl.Segmenter is missing from Firefox before 125, and ends a sentence at "Dr." or an initial.
import segment from "sentencex";

const LIST_MARKER = /^\s*(?:[-*•]|\d{1,2}[.)])\s+/;

/** Each line is split on its own and loses its list marker. */
export function sentences(text: string): string[] {
  return text
    .split("\n")
    .flatMap((line) => segment("en", line.replace(LIST_MARKER, "")))
    .map((sentence) => sentence.trim())
    .filter((sentence) => /[\p{L}\p{N}]/u.test(sentence));
}
