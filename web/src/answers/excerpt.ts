/** Picks the lines of a passage to quote. Mirrors src/tabside/answers/excerpt.py. */

import type { Line } from "../shared/api";
import { length } from "../shared/text/characters";
import { textOf } from "./lines";

// Lines are added, with their context, until they cover this share of the judge's weight.
const WEIGHT_TO_COVER = 0.95;
const WHOLE_TABLE_ROWS = 6;
// A paragraph as short as this is a label or a lead, and says little without the next block.
const LEAD_CHARACTERS = 60;

type LineRange = [first: number, last: number];

/** The lines to show in `room` characters. `whole` takes all that fit. */
export function excerpt(lines: Line[], weights: number[], room: number, whole: boolean): Line[] {
  const needed: number[] = [];
  let covered = 0;
  for (const [at, weight] of [...weights.entries()].sort((a, b) => b[1] - a[1])) {
    if (covered < WEIGHT_TO_COVER) needed.push(at);
    covered += weight;
  }
  const shown = lines.map(
    ({ kind }, at) =>
      kind !== "heading" && (whole || needed.includes(at) || !isLongTableRow(lines, at)),
  );
  const wantedRanges = needed.map((at) => contextRange(lines, at));
  if (whole) wantedRanges.push([0, lines.length - 1]);

  let left = room;
  const take = (at: number) => {
    const cost = shown[at] ? lineSize(lines[at] as Line) : 0;
    if (cost > left) return false;
    left -= cost;
    return true;
  };
  let [first = 0] = needed;
  let last = first;
  take(first);
  for (const [start, end] of wantedRanges) {
    while (last < end && take(last + 1)) last++;
    while (first > start && take(first - 1)) first--;
  }
  return lines.filter((_, at) => first <= at && at <= last && shown[at]);
}

/** An upper bound on the line's length as plain text, with a list item's indent and number. */
export function lineSize({ text, kind, layout }: Line): number {
  return length(text) + 1 + (kind === "list" ? 2 * layout.depth + 3 : 0);
}

function blockRange(lines: Line[], at: number): LineRange {
  const same = (line: Line) => line.block === lines[at]?.block;
  return [lines.findIndex(same), lines.findLastIndex(same)];
}

function isLongTableRow(lines: Line[], at: number): boolean {
  const [first, last] = blockRange(lines, at);
  return lines[at]?.kind === "table" && last - first >= WHOLE_TABLE_ROWS;
}

/** The range of the line's block, plus its lead-in, what it introduces and adjacent steps. */
function contextRange(lines: Line[], at: number): LineRange {
  let [first, last] = blockRange(lines, at);
  const isStep = (line: Line) => line.layout.number;
  const [from, to] = [lines.findIndex(isStep), lines.findLastIndex(isStep)];
  if (from >= 0 && from - 1 <= last && first <= to + 1) {
    [first, last] = [Math.min(first, from), Math.max(last, to)];
  }
  if (first && lines[first]?.kind !== "paragraph" && lines[first - 1]?.kind !== "table") {
    [first] = blockRange(lines, first - 1);
  }
  while (
    last + 1 < lines.length &&
    (lines[last + 1]?.kind !== "paragraph" || introducesNext(lines, last))
  ) {
    [, last] = blockRange(lines, last + 1);
  }
  return [first, last];
}

function introducesNext(lines: Line[], at: number): boolean {
  const [first, last] = blockRange(lines, at);
  const text = textOf(lines.slice(first, last + 1)).trim();
  const openEnded = /[:：?？]$/.test(text);
  return lines[at]?.kind === "paragraph" && (openEnded || length(text) < LEAD_CHARACTERS);
}
