/** Splits a sentence into words, numbers, times, links and marks. */

import { fold } from "../../shared/text/terms";
import type { Lexicon } from "./lexicon";
import { LINK } from "./links";

export interface Token {
  kind: "link" | "time" | "digits" | "word" | "mark";
  text: string;
  folded: string;
  /** Whether a space comes before it. */
  spaced: boolean;
}

const TIME = String.raw`\d\d?(?:[:.]\d\d)? ?[apAP]\.?[mM]\b|\d\d?:\d\d(?!\d)`;
const DIGITS = String.raw`\d{1,3}(?:[\u00a0\u202f]\d{3})+(?:,\d+)?|\d+(?:[.,]\d+)*(?:(?:st|nd|rd|th)\b)?`;
const TOKEN = new RegExp(
  `(?<link>${LINK})|(?<time>${TIME})|(?<digits>${DIGITS})|(?<word>°[CF]\\b|\\p{Lu}{2,}\\d\\b|[\\p{L}\\p{M}]+)|\\S`,
  "gu",
);
const KINDS = ["link", "time", "digits", "word"] as const;

/** A sentence's tokens, after its idioms have been put in plainer words. */
export function tokenize(sentence: string, language: Lexicon): Token[] {
  // Links sit at the odd places, and are never reworded.
  const text = sentence
    .split(new RegExp(`(${LINK})`, "u"))
    .map((part, i) =>
      i % 2 ? part : language.rewrites.reduce((was, [from, to]) => was.replace(from, to), part),
    )
    .join("");
  return [...text.matchAll(TOKEN)].map((match) => ({
    kind: KINDS.find((kind) => match.groups?.[kind]) ?? "mark",
    text: match[0],
    folded: fold(match[0]),
    spaced: /\s/.test(text[match.index - 1] ?? " "),
  }));
}

export const joinTokens = (tokens: Token[]) =>
  tokens
    .map((token) => (token.spaced ? " " : "") + token.text)
    .join("")
    .trim();
