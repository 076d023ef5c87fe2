/** Checks that a draft is put together from runs of the site's own words. */

import { isFunctionWord, words } from "../../shared/text/terms";
import { lexicon } from "./lexicon";
import { type Rejection, reject } from "./result";

const SHORTEST_RUN = 3;

/**
 * The taught writer errs mostly where it rewords, and the verifier misses half of those errors. So
 * only words such as "the" and "is" may stand between the runs that it copies.
 */
export function checkRuns(draft: string, evidence: string): Rejection | undefined {
  const [said, source] = [words(draft), ` ${words(evidence).join(" ")} `];
  let copied = false;
  for (let at = 0; at < said.length; ) {
    let end = at;
    while (end < said.length && source.includes(` ${said.slice(at, end + 1).join(" ")} `)) end++;
    if (end - at >= SHORTEST_RUN) {
      [at, copied] = [end, true];
      continue;
    }
    const word = said[at++] as string;
    // The "t" is that of "can't".
    const negates = word === "t" || lexicon("en").negators.has(word);
    if (negates || !isFunctionWord(word, "en")) return reject("stray", word);
  }
  return copied ? undefined : reject("stray", draft);
}
