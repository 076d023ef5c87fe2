/** Checks that a draft is put together from runs of the site's own words. */

import { isFunctionWord, words } from "../../shared/text/terms";
import { lexicon } from "./lexicon";
import { type Rejection, reject } from "./result";

const SHORTEST_RUN = 3;
/** What ends a table's cell, a column's name or a heading. */
const BETWEEN_FIELDS = /\n|›|[;:] /;

/**
 * The taught writer errs mostly where it rewords, and the verifier misses half of those errors. So
 * only words such as "the" and "is" may stand between the runs and the cells that it copies.
 */
export function checkRuns(draft: string, evidence: string): Rejection | undefined {
  const [said, source] = [words(draft), ` ${words(evidence).join(" ")} `];
  const fields = new Set(evidence.split(BETWEEN_FIELDS).map((field) => words(field).join(" ")));
  const copied = said.map(() => false);
  for (const at of said.keys()) {
    for (let end = at + 1; end <= Math.min(at + SHORTEST_RUN, said.length); end++) {
      const run = said.slice(at, end).join(" ");
      const isRun = end - at === SHORTEST_RUN && source.includes(` ${run} `);
      if (isRun || fields.has(run)) copied.fill(true, at, end);
    }
  }
  const stray = copied.includes(true)
    ? said.find((word, at) => !copied[at] && !onlyLinks(word))
    : draft;
  return stray === undefined ? undefined : reject("stray", stray);
}

/** The "t" is that of "can't". */
const onlyLinks = (word: string) =>
  isFunctionWord(word, "en") && word !== "t" && !lexicon("en").negators.has(word);
