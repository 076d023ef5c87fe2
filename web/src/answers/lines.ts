/** Reads the text of a candidate passage's lines. */

import type { Line } from "../shared/api";

export const textOf = (lines: Line[]) => lines.map((line) => line.text).join("");

/** What the judge can mark in a line: each value of a row, or else all of it. */
export const partsOf = ({ kind, text }: Line) => (kind === "table" ? text.split("; ") : [text]);
