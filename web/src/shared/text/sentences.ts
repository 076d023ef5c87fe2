// Not after an initial or a short abbreviation such as "Dr." or "St.".
const END = /(?<=[.!?]["”)]?)(?<!(?:^|[\s.])(?:\p{Lu}|Mrs?|Ms|Dr|St|Mt|No|vs)\.)\s+(?![\p{Ll}\s])/u;
const LIST_MARKER = /^\s*(?:[-*•]|\d{1,2}[.)])\s+/;

/** Splits a model's draft. A page's sentences are split once, by the server. */
export function sentences(text: string): string[] {
  return text
    .split(/\n|(?<=[。！？])|(?<=\p{Ll}{2}\.)(?=\p{Lu}\p{Ll})/u)
    .flatMap((line) => line.replace(LIST_MARKER, "").split(END))
    .map((sentence) => sentence.trim())
    .filter((sentence) => /[\p{L}\p{N}]/u.test(sentence));
}
