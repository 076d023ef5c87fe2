/** Splits a question that needs several passages, since one search finds one thing. */

import { fold, terms, words } from "../shared/text/terms";
import { lexicon } from "./check/lexicon";

const MAX_PARTS = 3;

/** The questions in "What does it cost, and how long does it take?". Usually there is one. */
export function questionsIn(question: string, lang: string): string[] {
  const language = lexicon(lang);
  const parts: string[] = [];
  let start = 0;
  for (const gap of question.matchAll(/(\?) |(,?) (\p{L}+)(?= )/gu)) {
    const [whole, stop, comma, word = ""] = gap;
    const rest = question.slice(gap.index + whole.length);
    const first = question.slice(start, gap.index);
    const asksAgain = comma || language.asking.test(fold(words(rest)[0] ?? ""));
    const splits = stop || (language.plus.has(fold(word)) && asksAgain);
    // "When and where was it built?" is one question.
    if (!splits || words(first).length < 3 || terms(rest, lang).length === 0) continue;
    parts.push(`${first.trim()}?`);
    start = gap.index + whole.length;
  }
  return parts.length < MAX_PARTS ? [...parts, question.slice(start).trim()] : [question];
}

/** "Which is cheaper, tea or coffee?" as a question about each, or nothing if it is no choice. */
export function choicesIn(question: string, lang: string): string[] {
  const { or, comparatives } = lexicon(lang);
  if (!words(question).some((word) => comparatives.has(word))) return [];
  const said = question.split(" ");
  const at = said.findLastIndex((word) => or.has(fold(word)));
  if (at < 1) return [];
  const [before, second] = [said.slice(0, at).join(" "), said.slice(at + 1).join(" ")];
  // Without a comma to mark it, the first choice is taken to be as long as the second.
  const stem = before.includes(",")
    ? before.slice(0, before.lastIndexOf(",") + 1)
    : said.slice(0, Math.max(1, at - second.split(" ").length)).join(" ");
  return [`${before}?`, `${stem} ${second}`];
}
