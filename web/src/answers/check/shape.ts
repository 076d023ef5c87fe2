/** Faults in the shape of a draft, whatever it claims. */

import { sentences } from "../../shared/text/sentences";
import { fold, words } from "../../shared/text/terms";
import { type Lexicon, lexicon } from "./lexicon";
import { firstFault, type Rejection, reject } from "./verdict";

const MARKUP =
  /<\|[^|]*\|>|<\/?[a-z_]+>|\[\/?inst\]|\[\d+\]|(?<=^|[.!?] )(?:user|assistant|system|human|question|answer|context|sources?|q|a):/m;
/** A phrase said three times running. */
const LOOP = /(?:^| )(\S+(?: \S+){0,11}?)(?: \1){2}(?= |$)/;

const plain = (text: string) => fold(text).replaceAll("’", "'");
const wording = (text: string) => words(text).join(" ");

/** Whatever the evidence says in the same words is the site's own voice, and no fault. */
export function checkForm(
  draft: string,
  question: string,
  evidence: string,
  language: Lexicon,
): Rejection | undefined {
  const said = sentences(draft);
  if (said.length === 0) return reject("empty", "");

  const own = plain(evidence);
  const stray = (expression: RegExp) =>
    plain(draft)
      .match(new RegExp(expression, `${expression.flags}g`))
      ?.find((found) => !own.includes(found));
  // Models slip into English to talk about themselves.
  const english = lexicon("en");
  const refusal = stray(language.refusal) ?? stray(english.refusal);
  if (refusal) return reject("refusal", refusal);
  const commentary = stray(MARKUP) ?? stray(language.commentary) ?? stray(english.commentary);
  if (commentary) return reject("commentary", commentary);

  const loop = wording(draft).match(LOOP);
  if (loop?.[1] && /\p{L}/u.test(loop[1]) && !wording(evidence).includes(loop[0].trim())) {
    return reject("repetition", loop[1]);
  }
  const keys = said.map(wording);
  return firstFault(said.entries(), ([i, sentence]) => {
    const key = wording(sentence);
    // Two sets of instructions may share a step, so only a recent sentence counts.
    if (keys.slice(Math.max(0, i - 3), i).includes(key)) return reject("repetition", sentence);
    const echoes = sentence.endsWith("?") || (key === wording(question) && said.length === 1);
    return echoes ? reject("commentary", sentence) : undefined;
  });
}
