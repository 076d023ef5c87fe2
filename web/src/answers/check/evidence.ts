/** Reads the evidence as facts, each knowing what it is about. */

import { lexicon } from "./lexicon";
import { type Clause, ROW, readStatement, type Statement, uses } from "./statement";

/** Exactly what the writer saw. A list item starts with "• ", and a table row is one sentence. */
export interface CheckedEvidence {
  title: string;
  section: string;
  lang: string;
  sentences: string[];
}

export interface Source extends Statement {
  /** The index of its evidence. */
  index: number;
  /** What says whom or what it is about: the title, the heading, the line above a list. */
  frame: Statement[];
  /** False for a heading, and for the question of an FAQ. */
  asserts: boolean;
}

/** A clause of the evidence. */
export interface Fact {
  clause: Clause;
  source: Source;
  /** How much each term is about this clause. */
  about: Weights;
}

export type Weights = Map<string, number>;

const NEARBY = 0.25;
const FRAMING = 0.75;

export function readEvidence(evidence: CheckedEvidence[]): Fact[] {
  return evidence.flatMap(({ title, section, lang, sentences }, index) => {
    const read = (text: string) => readStatement(text, lexicon(lang));
    const headings = [title, section].filter(Boolean).map(read);
    const sources: Source[] = headings.map((each) => ({
      ...each,
      index,
      frame: headings,
      asserts: false,
    }));
    let lead: Statement[] = [];
    for (const statement of sentences.map(read)) {
      const { text } = statement;
      const item = text.startsWith("•") || !/[.!?:]\W*$/.test(text);
      const answers = lead[0]?.text.endsWith("?");
      const frame = item || answers ? [...headings, ...lead] : headings;
      sources.push({ ...statement, index, frame, asserts: !text.endsWith("?") });
      if (/[:?]$/.test(text) && !text.startsWith("•")) lead = [statement];
      else if (!item && !answers) lead = [];
    }
    const rows = sources.filter(({ text }) => ROW.test(text));
    return sources.flatMap((source, i) =>
      facts(source, sources[i - 1], rows.includes(source) ? rows : []),
    );
  });
}

function facts(source: Source, previous: Source | undefined, table: Source[]): Fact[] {
  // A sentence may go on about the one before, but a row or an item stands alone.
  const nearby = previous?.text.endsWith(".") ? previous.terms : [];
  const continues = uses(source, source.language.pronouns);
  const framing = source.frame.flatMap((each) => [...each.terms]);
  // Under the heading "Hats", a row that says "hat" is more about hats than one that does not.
  const unclaimed = framing.filter((term) => !table.some((row) => row.terms.has(term)));
  return source.clauses.map((clause) => ({
    clause,
    source,
    about: weigh([
      [nearby, continues ? 2 * NEARBY : NEARBY],
      [framing, NEARBY],
      [unclaimed, FRAMING],
      // A clause with a figure of its own says less about its neighbours than one without.
      ...source.clauses.map((other): [Iterable<string>, number] => [
        other.terms.keys(),
        other === clause ? 1 : other.figures.length && clause.figures.length ? 0.5 : FRAMING,
      ]),
    ]),
  }));
}

/** Each term with the greatest weight that it is given. */
export function weigh(groups: [Iterable<string>, number][]): Weights {
  const weights: Weights = new Map();
  for (const [terms, weight] of groups) {
    for (const term of terms) weights.set(term, Math.max(weight, weights.get(term) ?? 0));
  }
  return weights;
}
