/** The twin of search/quote.py: grows the best sentence into a quote that can stand alone. */

import { refersBack } from "../text/cues";
import { words } from "../text/terms";
import { type Line, textOf } from "./types";

const MAX_LENGTH = 400;
const CLOSE = 4;
const SHORT = 120;
const SAME_QUESTION = 0.7;

export interface Scored {
  line: Line;
  score: number;
  coverage: number;
}

/** The first and the last line. */
export type Span = [number, number];

export const introduces = (line: Line) => /[:：]\s*$/.test(line.text);

function isQuestion({ kind, text }: Line, lang: string): boolean {
  const mark = lang === "el" ? /[?？؟;\u037e]\s*$/ : /[?？؟]\s*$/;
  return (kind === "heading" || kind === "paragraph") && mark.test(text);
}

/** The best answer. A question's score goes to what follows it. */
export function bestLine(lines: Scored[], lang: string) {
  let best: { place: number; score: number } | undefined;
  let inherited: number | undefined;
  for (const [place, { line, score: own }] of lines.entries()) {
    const score = Math.max(own, inherited ?? own);
    inherited = isQuestion(line, lang) ? score : undefined;
    const alone = lines.length === 1 && /\p{Nd}/u.test(line.text);
    const answers = inherited === undefined && (line.kind !== "heading" || alone);
    if (answers && (!best || score > best.score)) best = { place, score };
  }
  return best;
}

export function quotedSpan(lines: Scored[], best: number, lang: string): Span {
  const quote = new Quote(lines, best, lang);
  const { line, coverage } = quote.at(best);
  if (line.kind === "table") {
    quote.takeRowsThatMatchAlike();
  } else if (line.kind === "list") {
    quote.takeItem();
    quote.take(...quote.block(best));
  } else {
    quote.takeAnswerToQuestion();
    if (refersBack(line.text, lang, 3)) quote.takeProse(quote.first - 1);
    quote.takeCloseNeighbours();
  }
  quote.takeIntroduction();
  quote.takeWhatIsIntroduced();
  const prose = line.kind === "paragraph";
  if (prose && quote.length(quote.first, quote.last) < SHORT) quote.takeProse(quote.last + 1);
  const bare = words(quote.at(quote.first).line.text).length === 1 && quote.first < quote.last;
  return [quote.first + Number(bare && prose && coverage < SAME_QUESTION), quote.last];
}

const spanText = (lines: Scored[], [first, last]: Span) =>
  textOf(lines.slice(first, last + 1).map(({ line }) => line)).trim();

/** Only a single overlong sentence or listing is shortened, and shows it. */
export function quoteText(lines: Scored[], span: Span): string {
  const text = spanText(lines, span);
  if ([...text].length <= MAX_LENGTH) return text;
  const head = [...text].slice(0, MAX_LENGTH - 1).join("");
  const end = Math.max(head.lastIndexOf("\n"), head.lastIndexOf(" "));
  const kept = end >= (MAX_LENGTH - 2) / 2 ? head.slice(0, end) : [...head].slice(0, -1).join("");
  return `${kept.trimEnd()} …`;
}

/** A run of lines that only grows, and only while it fits. */
class Quote {
  first: number;
  last: number;

  constructor(
    private readonly lines: Scored[],
    private readonly best: number,
    private readonly lang: string,
  ) {
    this.first = this.last = best;
  }

  at(place: number): Scored {
    return this.lines[place] as Scored;
  }

  length(first: number, last: number): number {
    return [...spanText(this.lines, [first, last])].length;
  }

  block(place: number): Span {
    const same = ({ line }: Scored) => line.block === this.at(place).line.block;
    return [this.lines.findIndex(same), this.lines.findLastIndex(same)];
  }

  take(from: number, to: number): boolean {
    const [first, last] = [Math.min(from, this.first), Math.max(to, this.last)];
    const fits = this.length(first, last) <= MAX_LENGTH;
    if (fits) [this.first, this.last] = [first, last];
    return fits;
  }

  takeProse(place: number): boolean {
    const [start, end] = this.block(this.first);
    const inside = start <= place && place <= end;
    return inside && !isQuestion(this.at(place).line, this.lang) && this.take(place, place);
  }

  takeCloseNeighbours(): void {
    const score = (place: number) => this.lines[place]?.score ?? Number.NEGATIVE_INFINITY;
    const near = () =>
      [this.last + 1, this.first - 1]
        .filter((place) => score(place) >= score(this.best) - CLOSE)
        .sort((a, b) => score(b) - score(a));
    while (near().some((place) => this.takeProse(place)));
  }

  takeAnswerToQuestion(): void {
    const [start] = this.block(this.first);
    for (let place = this.first; place >= Math.max(start, 1); place--) {
      if (!isQuestion(this.at(place - 1).line, this.lang)) continue;
      if (this.take(place, place)) while (this.takeProse(this.last + 1));
      return;
    }
  }

  takeRowsThatMatchAlike(): void {
    const [start, end] = this.block(this.first);
    const alike = this.lines.flatMap(({ coverage }, i) =>
      start <= i && i <= end && coverage >= this.at(this.best).coverage ? i : [],
    );
    const [first, last] = [Math.min(...alike), Math.max(...alike)];
    if (last - first + 1 === alike.length) this.take(first, last);
  }

  takeItem(): void {
    const ends = (place: number) => this.at(place).line.text.endsWith("\n");
    while (this.first > 0 && !ends(this.first - 1) && this.take(this.first - 1, this.last));
    while (this.lines[this.last + 1] && !ends(this.last) && this.take(this.first, this.last + 1));
  }

  takeIntroduction(): void {
    const before = this.lines[this.first - 1]?.line;
    const led = this.at(this.first).line.kind !== "paragraph";
    if (led && before?.kind === "paragraph" && introduces(before))
      this.take(this.first - 1, this.last);
  }

  takeWhatIsIntroduced(): void {
    const [{ line }, following] = [this.at(this.last), this.lines[this.last + 1]?.line];
    // A sentence may also run on into a listing, with no colon.
    const runsOn = following?.kind === "code" && /\p{L}\s*$/u.test(line.text);
    if (!following || !(introduces(line) || (runsOn && line.kind === "paragraph"))) return;
    const [start, end] = this.block(this.last + 1);
    for (let place = start; place <= end && this.take(place, place); place++);
  }
}
