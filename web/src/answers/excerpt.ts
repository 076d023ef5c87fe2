/** Picks the lines of a passage to quote. Mirrors the server's excerpt.py. */

import type { Line } from "../shared/api";
import { length } from "../shared/text/characters";
import { textOf } from "./lines";

// Lines are added, with what belongs to them, until they hold this much of the judge's weight.
const WEIGHT = 0.8;
const WHOLE_TABLE_ROWS = 6;
// A paragraph as short as this is a label or a lead, and says little without the next block.
const LEAD_CHARACTERS = 60;

type LineRange = [first: number, last: number];

/** With `whole`, it takes all that fit. */
export function excerpt(lines: Line[], weights: number[], room: number, whole: boolean): Line[] {
  const needed: number[] = [];
  let held = 0;
  for (const [at, weight] of [...weights.entries()].sort((a, b) => b[1] - a[1])) {
    if (held < WEIGHT) needed.push(at);
    held += weight;
  }
  const shown = lines.map(
    ({ kind }, at) =>
      kind !== "heading" && (whole || needed.includes(at) || !isSpareRow(lines, at)),
  );
  const wantedRanges = needed.map((at) => contextRange(lines, at));
  if (whole) wantedRanges.push([0, lines.length - 1]);

  let left = room;
  const take = (at: number) => {
    const cost = shown[at] ? size(lines[at] as Line) : 0;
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

/** At least what the line takes as plain text, where an item is indented and numbered. */
export function size({ text, kind, layout }: Line): number {
  return length(text) + 1 + (kind === "list" ? 2 * layout.depth + 3 : 0);
}

function block(lines: Line[], at: number): LineRange {
  const same = (line: Line) => line.block === lines[at]?.block;
  return [lines.findIndex(same), lines.findLastIndex(same)];
}

function isSpareRow(lines: Line[], at: number): boolean {
  const [first, last] = block(lines, at);
  return lines[at]?.kind === "table" && last - first >= WHOLE_TABLE_ROWS;
}

/** The line's block with the lead before it and what it leads to, and all steps around it. */
function contextRange(lines: Line[], at: number): LineRange {
  let [first, last] = block(lines, at);
  const isStep = (line: Line) => line.layout.number;
  const [from, to] = [lines.findIndex(isStep), lines.findLastIndex(isStep)];
  if (from >= 0 && from - 1 <= last && first <= to + 1) {
    [first, last] = [Math.min(first, from), Math.max(last, to)];
  }
  if (first && lines[first]?.kind !== "paragraph" && lines[first - 1]?.kind !== "table") {
    [first] = block(lines, first - 1);
  }
  while (
    last + 1 < lines.length &&
    (lines[last + 1]?.kind !== "paragraph" || introducesNext(lines, last))
  ) {
    [, last] = block(lines, last + 1);
  }
  return [first, last];
}

function introducesNext(lines: Line[], at: number): boolean {
  const [first, last] = block(lines, at);
  const text = textOf(lines.slice(first, last + 1)).trim();
  const openEnded = /[:：?？]$/.test(text);
  return lines[at]?.kind === "paragraph" && (openEnded || length(text) < LEAD_CHARACTERS);
}
