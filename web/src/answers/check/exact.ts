/** Checks that a draft copies its code, links and figures exactly, with their case and marks. */

import { bare, splitCode } from "../../shared/text/code";
import { LINK } from "./links";
import { type Rejection, reject } from "./result";

const FIGURE = /[$€£]?\d+(?:[.,:]\d+)*%?/g;

export const figuresIn = (text: string): string[] => text.match(FIGURE) ?? [];

const squeezed = (text: string) => text.replace(/\s+/g, "").replace(/[‘’“”"]/g, "'");

export function checkCode(draft: string, evidence: string): Rejection | undefined {
  const code = splitCode(draft).find(
    (piece, at) => at % 2 && !squeezed(evidence).includes(squeezed(bare(piece))),
  );
  return code ? reject("code", code) : undefined;
}

export function checkExact(draft: string, evidence: string): Rejection | undefined {
  const code = checkCode(draft, evidence);
  if (code) return code;

  const prose = splitCode(draft)
    .filter((_, at) => at % 2 === 0)
    .join("`");
  const link = prose.match(new RegExp(LINK, "gu"))?.find((each) => !evidence.includes(each));
  if (link) return reject("link", link);
  const figures = new Set(figuresIn(evidence));
  const figure = figuresIn(prose).find((each) => !figures.has(each));
  return figure ? reject("number", figure) : undefined;
}
