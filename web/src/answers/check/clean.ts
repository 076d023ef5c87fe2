/** Takes off what a model wraps round an answer without changing what it says. */

import { LISTS, pattern } from "./lexicon";

const inAnyLanguage = (key: "leadIn" | "source") =>
  [...LISTS.values()].map((lists) => pattern(lists[key], lists)).join("|");

const LEAD_IN = new RegExp(
  `(?<=^|[.!?] |\\n)((?:\\p{L}+, )??)(?:(?:${inAnyLanguage("leadIn")})\\s+)+(.?)`,
  "giu",
);
const MARKER = new RegExp(
  ` ?(?:\\[\\d+(?:, ?\\d+)*\\]|[[(](?:${inAnyLanguage("source")})[\\])])`,
  "giu",
);
const EMPHASIS = /(?<![\p{L}\d*_])(\*{1,3}|_{1,3})(?=[^\s*_])(.+?)(?<=\S)\1(?![\p{L}\d*_])/gu;
const WRAPPED = /^["“«„]([^"“”«»„]*)["”»“]$/;

export function clean(raw: string): string {
  const unwrap = (text: string) => text.trim().replace(WRAPPED, "$1").trim();
  const bare = unwrap(raw.replace(EMPHASIS, "$2").replace(MARKER, ""));
  return unwrap(
    bare.replace(LEAD_IN, (_, opener: string, next: string) =>
      opener ? opener + next : next.toUpperCase(),
    ),
  );
}
