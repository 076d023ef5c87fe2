/** The twin of text/cues.py and text/values.py: what a question leans on, and what it asks for. */

import cueLists from "../../../src/tabside/text/cues.json";
import valueKinds from "../../../src/tabside/text/values.json";
import { fold, words } from "./terms";

const CUES: Record<string, { continues: string[]; refers: string }> = cueLists;
const KINDS: Record<string, { found: string; asked: Record<string, string> }> = valueKinds;

const spaced = (text: string) => ` ${words(text).join(" ")} `;

/** Whether it opens like "And on Sundays?". */
export function continues(text: string, lang: string): boolean {
  return CUES[lang]?.continues.some((opening) => spaced(text).startsWith(spaced(opening))) ?? false;
}

/** Whether one of its first `within` words is like "it" or "those". */
export function refersBack(text: string, lang: string, within?: number): boolean {
  const cues = words(CUES[lang]?.refers ?? "");
  return words(text)
    .slice(0, within)
    .some((word) => cues.includes(word));
}

function phrases(lang: string): [phrase: string, kind: string][] {
  return Object.entries(KINDS).flatMap(([kind, { asked }]) =>
    (asked[lang]?.split("|") ?? []).map((phrase): [string, string] => [spaced(phrase), kind]),
  );
}

export function valueAsked(question: string, lang: string): string | undefined {
  const said = spaced(question);
  return phrases(lang).find(([phrase]) => said.includes(phrase))?.[1];
}

/** The question less words such as "how much", which its answer need not repeat. */
export function subject(question: string, lang: string): string {
  return phrases(lang).reduce((said, [phrase]) => said.replaceAll(phrase, " "), spaced(question));
}

export function hasValue(text: string, kind: string | undefined): boolean {
  const found = kind && KINDS[kind]?.found;
  return !!found && new RegExp(found, "u").test(fold(text));
}
