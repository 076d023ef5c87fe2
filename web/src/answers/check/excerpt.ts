/**
 * A small model often picks the wrong name out of the right passage, in words that are all the
 * site's own. So what a draft adds to its question must be one stretch of a sentence that the
 * search chose.
 */

import { terms } from "../../text/terms";
import type { Case } from "./claims";
import { type Rejection, reject } from "./verdict";

const LEAST_SHARE = 0.75;

export function checkExcerpt(draft: string, anchors: string[], given: Case): Rejection | undefined {
  const { language, question, polar } = given;
  if (polar || anchors.length === 0) return undefined;
  const termsOf = (text: string) => terms(text, language.lang);
  const asked = new Set(termsOf(question.text));
  const news = (text: string) => termsOf(text).filter((term) => !asked.has(term));
  const added = news(draft);
  const telling = added.filter((term) => !language.fillers.has(term));

  const excerpts = (anchor: string) => {
    const offered = news(anchor);
    const taken = new Set(offered.filter((term) => added.includes(term)));
    const shared = telling.filter((term) => offered.includes(term));
    // A row's cells have no order to keep.
    const whole = !/[.!?]\W*$/.test(anchor) || isStretch(offered, taken);
    return taken.size > 0 && shared.length >= LEAST_SHARE * telling.length && whole;
  };
  return anchors.some(excerpts) ? undefined : reject("stray", telling.join(" "));
}

/** Whether some run of the terms holds all the wanted ones and no other. */
function isStretch(terms: string[], wanted: Set<string>): boolean {
  let run = new Set<string>();
  for (const term of terms) {
    if (!wanted.has(term)) run = new Set();
    else if (run.add(term).size === wanted.size) return true;
  }
  return false;
}
