/** Takes off what a model wraps round an answer, without changing what the answer claims. */

import { sentences } from "../../text/sentences";
import { LISTS, pattern } from "./lexicon";

function inAnyLanguage(key: "source" | "attribution" | "leadIn" | "refusal"): string {
  return `(?:${[...LISTS.values()].map((lists) => pattern(lists[key], lists)).join("|")})`;
}

const SOURCE = inAnyLanguage("source");
const ATTRIBUTION = inAnyLanguage("attribution");
// A "However," before the lead-in stays, and then the next word needs no capital.
const LEAD_IN = new RegExp(
  `(?<=^|[.!?:] |\\n(?:\\S{1,3} )?)((?:\\p{L}+, )??)(?:(?:${ATTRIBUTION}[,:]|${inAnyLanguage("leadIn")})\\s+)+(.?)`,
  "giu",
);
const MARKER = new RegExp(
  ` ?\\[\\d+(?:, ?\\d+)*\\]| ?[[(]${SOURCE}(?:, [^()]{1,15})?[\\])]|,? ${ATTRIBUTION}(?=[.,:]|$)`,
  "giu",
);
const EMPHASIS = /(?<![\p{L}\d*_])(\*{1,3}|_{1,3})(?=[^\s*_])(.+?)(?<=\S)\1(?![\p{L}\d*_])/gu;
const WRAPPED = /^["“«„]([^"“”«»„]*)["”»“]$/;
const DISCLAIMER = new RegExp(`(?<!\\p{L})${inAnyLanguage("refusal")}(?!\\p{L})`, "iu");

export function clean(raw: string): string {
  const unwrap = (text: string) => text.trim().replace(WRAPPED, "$1").trim();
  const direct = unwrap(raw.replace(EMPHASIS, "$2")).replace(
    LEAD_IN,
    (_, opener: string, next: string) => (opener ? opener + next : next.toUpperCase()),
  );
  return unwrap(withoutDisclaimers(direct.replace(MARKER, "")));
}

/** After two sentences of answer, "the text does not say more" is an afterthought, not a refusal. */
function withoutDisclaimers(text: string): string {
  const said = sentences(text);
  if (said.findIndex((sentence) => DISCLAIMER.test(sentence)) < 2) return text;
  return said
    .filter((sentence) => DISCLAIMER.test(sentence))
    .reduce((rest, sentence) => rest.replace(sentence, ""), text)
    .replace(/^\s*(?:[-*•]|\d+[.)])\s*$| +(?= |$)/gm, "");
}
