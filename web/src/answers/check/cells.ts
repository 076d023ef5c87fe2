/** Checks that a figure from a table is given for its own row and column. */

import { sentences } from "../../shared/text/sentences";
import { words } from "../../shared/text/terms";
import { figuresIn } from "./exact";
import { type Rejection, reject } from "./result";

const BETWEEN_CLAUSES = /[,;] | (?:and|but|while) /;

interface Cell {
  row: string;
  column: string;
  value: string;
}

/** No cell like the one that has the figure may fit the draft's words better. */
export function checkCells(draft: string, evidence: string): Rejection | undefined {
  const cells = evidence.split("\n").flatMap(cellsIn);
  for (const sentence of sentences(draft)) {
    for (const clause of sentence.split(BETWEEN_CLAUSES)) {
      // A later clause often leaves out what the first one has named.
      const named = (name: string) => 2 * shareIn(name, clause) + shareIn(name, sentence);
      const fit = (cell: Cell) => named(cell.row) + named(cell.column);
      const fitsBest = (own: Cell) =>
        cells.every((other) => shape(other) !== shape(own) || fit(other) <= fit(own));
      const misplaced = figuresIn(clause).find((figure) => {
        const holders = cells.filter(({ value }) => figuresIn(value).includes(figure));
        return holders.length > 0 && !holders.some(fitsBest);
      });
      if (misplaced) return reject("number", misplaced);
    }
  }
  return undefined;
}

/** A row is written as `Column: value; Column: value`, and its first value names it. */
function cellsIn(line: string): Cell[] {
  const [first, ...others] = line.split("; ").map((field) => field.split(/: (.*)/));
  const row = first?.[1];
  if (!row) return [];
  return others.flatMap(([column = "", value]) => (value ? { row, column, value } : []));
}

const shape = ({ value }: Cell) => value.replace(/\d+(?:[.,:]\d+)*|s\b/g, "");

function shareIn(name: string, text: string): number {
  const [wanted, said] = [words(name), words(text)];
  return wanted.filter((word) => said.includes(word)).length / (wanted.length || 1);
}
