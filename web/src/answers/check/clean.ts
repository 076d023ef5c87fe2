/** Strips lead-ins, citations and emphasis from a draft, without changing its claims. */

import { keepingCode, splitCode } from "../../shared/text/code";
import { sentences } from "../../shared/text/sentences";
import { LISTS, pattern } from "./lexicon";

function inAnyLanguage(key: "source" | "attribution" | "leadIn" | "refusal" | "aside"): string {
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
const phrase = (source: string) => new RegExp(`(?<!\\p{L})${source}(?!\\p{L})`, "iu");
const DISCLAIMER = phrase(inAnyLanguage("refusal"));
const ASIDE = phrase(inAnyLanguage("aside"));

/** The name of a listing's language, which is no claim about the site. */
const LANGUAGE_TAG = /(?<=^```)[\w+-]+(?=\n(?!```))/;

export function clean(raw: string): string {
  const untagged = splitCode(raw).map((piece, at) =>
    at % 2 ? piece.replace(LANGUAGE_TAG, "") : piece,
  );
  return keepingCode(untagged.join(""), cleanProse);
}

function cleanProse(raw: string): string {
  const unwrap = (text: string) => text.trim().replace(WRAPPED, "$1").trim();
  const direct = unwrap(raw.replace(EMPHASIS, "$2")).replace(
    LEAD_IN,
    (_, opener: string, next: string) => (opener ? opener + next : next.toUpperCase()),
  );
  return unwrap(withoutAsides(direct.replace(MARKER, "")));
}

/** Beside two sentences of answer, a remark about the sources is an afterthought, not a fault. */
function withoutAsides(text: string): string {
  const said = sentences(text);
  const asides = said.filter((sentence) => DISCLAIMER.test(sentence) || ASIDE.test(sentence));
  if (said.length - asides.length < 2 || DISCLAIMER.test(said[0] ?? "")) return text;
  return asides
    .reduce((rest, sentence) => rest.replace(sentence, ""), text)
    .replace(/^\s*(?:[-*•]|\d+[.)])\s*$| +(?= |$)/gm, "");
}
