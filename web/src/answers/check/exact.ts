/** Checks that a draft copies its code, links, figures and names from what the model read. */

import { bare, splitCode } from "../../shared/text/code";
import { LINK } from "./links";
import { type Rejection, reject } from "./result";

const FIGURE = /\d+(?:[.,:]\d+)*/g;
/** A word with a capital, unless it opens a sentence. */
const NAME = /(?<=[\p{L}\d,;] )\p{Lu}[\p{L}\d]+/gu;

const squeezed = (text: string) => text.replace(/\s+/g, "").replace(/[‘’“”"]/g, "'");
const figuresIn = (text: string): string[] =>
  text.replace(/(?<=\d),(?=\d{3}\b)/g, "").match(FIGURE) ?? [];

/** Code and names may come from the question. A figure or a link may not: it might be a guess. */
export function checkExact(
  draft: string,
  question: string,
  evidence: string,
): Rejection | undefined {
  const pieces = splitCode(draft);
  const prose = pieces.filter((_, at) => at % 2 === 0).join("`");
  const read = `${evidence}\n${question}`;
  const figures = figuresIn(evidence);
  const code = pieces.find(
    (piece, at) => at % 2 && !squeezed(read).includes(squeezed(bare(piece))),
  );
  const link = prose.match(new RegExp(LINK, "gu"))?.find((each) => !evidence.includes(each));
  const figure = figuresIn(prose).find((each) => !figures.includes(each));
  const name = prose
    .match(NAME)
    ?.find((each) => !read.toLowerCase().includes(each.toLowerCase().replace(/s$/, "")));
  if (code) return reject("code", code);
  if (link) return reject("link", link);
  if (figure) return reject("number", figure);
  return name ? reject("name", name) : undefined;
}
