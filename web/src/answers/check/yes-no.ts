/** Rejects a yes or no that the quote lacks, since small models often get it backwards. */

import { fold } from "../../shared/text/terms";
import { type Lexicon, lexicon } from "./lexicon";
import { type Rejection, reject } from "./result";

const BEFORE_A_STOP = /\p{L}+(?=[ *"”»]*(?:[,.!;:—–，。！،]|- |$))/gmu;

export function checkYesNo(draft: string, quote: string, lang: string): Rejection | undefined {
  const [said, stated] = [replies(draft, lexicon(lang)), replies(quote, lexicon(lang))];
  return said && said !== stated ? reject("unsupported", said) : undefined;
}

/** In a language without lists, any lone word that opens the text may be a yes or a no. */
function replies(text: string, { yes, no }: Lexicon): string {
  const found = [...fold(text).matchAll(BEFORE_A_STOP)].map(({ 0: word, index }) => {
    if (yes.size === 0) return index === 0 && word.length < 4 ? word : "";
    return yes.has(word) ? "yes" : no.has(word) ? "no" : "";
  });
  return [...new Set(found)].filter(Boolean).sort().join(" and ");
}
