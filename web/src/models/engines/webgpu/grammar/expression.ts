/** A grammar as a tree over bytes, and the ways to build one from text. */

export type Range = [low: number, high: number];

export type Expression =
  | { kind: "byte"; low: number; high: number }
  | { kind: "sequence" | "choice"; items: Expression[] }
  | { kind: "repeat"; item: Expression; least: number; most: number }
  /** A rule is looked up late, so that rules can refer to each other. */
  | { kind: "rule"; resolve(): Expression };

export const sequence = (...items: Expression[]): Expression => ({ kind: "sequence", items });
export const choice = (...items: Expression[]): Expression => ({ kind: "choice", items });
export const repeat = (item: Expression, least: number, most: number): Expression => ({
  kind: "repeat",
  item,
  least,
  most,
});

const byte = (low: number, high = low): Expression => ({ kind: "byte", low, high });
const utf8 = (text: string) => [...new TextEncoder().encode(text)];

export const literal = (text: string): Expression =>
  sequence(...utf8(text).map((value) => byte(value)));

/** The code points that UTF-8 writes in one to four bytes. The gap is the surrogates. */
const SAME_LENGTH: Range[] = [
  [0, 0x7f],
  [0x80, 0x7ff],
  [0x800, 0xd7ff],
  [0xe000, 0xffff],
  [0x10000, 0x10ffff],
];

/** One character that is in the ranges of code points or, if `negated`, in none of them. */
export function characters(ranges: Range[], negated = false): Expression {
  const pieces = (negated ? complement(ranges) : ranges).flatMap(([low, high]) =>
    SAME_LENGTH.map(([least, most]): Range => [Math.max(low, least), Math.min(high, most)]),
  );
  return choice(...pieces.filter(([low, high]) => low <= high).flatMap(byteSequences));
}

function complement(ranges: Range[]): Range[] {
  const gaps: Range[] = [];
  let next = 0;
  for (const [low, high] of ranges.toSorted(([a], [b]) => a - b)) {
    gaps.push([next, low - 1]);
    next = Math.max(next, high + 1);
  }
  return [...gaps, [next, 0x10ffff]];
}

/** Splits a range until the bytes of its characters vary independently of one another. */
function byteSequences([low, high]: Range): Expression[] {
  const [first, last] = [utf8(String.fromCodePoint(low)), utf8(String.fromCodePoint(high))];
  for (let trailing = 1; trailing < first.length; trailing++) {
    const size = 64 ** trailing;
    if (Math.floor(low / size) === Math.floor(high / size)) break;
    const cut = low % size ? low - (low % size) + size : high + 1 - ((high + 1) % size);
    if (cut <= high) return [...byteSequences([low, cut - 1]), ...byteSequences([cut, high])];
  }
  return [sequence(...first.map((value, at) => byte(value, last[at])))];
}
