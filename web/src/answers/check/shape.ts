/** Rejects a draft that is empty, repeats itself, refuses or talks about the prompt. */

import { sentences } from "../../shared/text/sentences";
import { fold, words } from "../../shared/text/terms";
import { type Lexicon, lexicon } from "./lexicon";
import { firstRejection, type Rejection, reject } from "./result";

const MARKUP =
  /<\|[^|]*\|>|<\/?[a-z_]+>|\[\/?inst\]|\[\d+\]|(?<=^|[.!?] )(?:user|assistant|system|human|question|answer|context|sources?|q|a):/m;
/** A phrase said three times running. */
const REPETITION = /(?:^| )(\S+(?: \S+){0,11}?)(?: \1){2}(?= |$)/;

const plain = (text: string) => fold(text).replaceAll("’", "'");
const wording = (text: string) => words(text).join(" ");

/** A phrase that the evidence also has is the site's own wording, and is allowed. */
export function checkShape(
  draft: string,
  question: string,
  evidence: string,
  language: Lexicon,
): Rejection | undefined {
  const said = sentences(draft);
  if (said.length === 0) return reject("empty", "");

  const own = plain(evidence);
  const notInEvidence = (expression: RegExp) =>
    plain(draft)
      .match(new RegExp(expression, `${expression.flags}g`))
      ?.find((found) => !own.includes(found));
  // Models fall back to English when they talk about themselves.
  const english = lexicon("en");
  const refusal = notInEvidence(language.refusal) ?? notInEvidence(english.refusal);
  if (refusal) return reject("refusal", refusal);
  const commentary =
    notInEvidence(MARKUP) ??
    notInEvidence(language.commentary) ??
    notInEvidence(english.commentary);
  if (commentary) return reject("commentary", commentary);

  const repetition = wording(draft).match(REPETITION);
  if (
    repetition?.[1] &&
    /\p{L}/u.test(repetition[1]) &&
    !wording(evidence).includes(repetition[0].trim())
  ) {
    return reject("repetition", repetition[1]);
  }
  const keys = said.map(wording);
  return firstRejection(said.entries(), ([i, sentence]) => {
    const key = wording(sentence);
    // Two sets of instructions may share a step, so only a recent sentence counts.
    if (keys.slice(Math.max(0, i - 3), i).includes(key)) return reject("repetition", sentence);
    const echoes = sentence.endsWith("?") || (key === wording(question) && said.length === 1);
    return echoes ? reject("commentary", sentence) : undefined;
  });
}
