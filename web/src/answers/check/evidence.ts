/** Parses the evidence into facts, each with the weighted terms that it is about. */

import { lexicon } from "./lexicon";
import { type Clause, ROW, readStatement, type Statement, uses } from "./statement";

/** Exactly what the writer saw. A list item starts with "• ", and a table row is one sentence. */
export interface CheckedEvidence {
  title: string;
  section: string;
  lang: string;
  sentences: string[];
}

export interface EvidenceSentence extends Statement {
  /** The index of its evidence. */
  index: number;
  /** What says whom or what it is about: the title, the heading, the line above a list. */
  context: Statement[];
  /** False for a heading, and for the question of an FAQ. */
  asserts: boolean;
}

/** A clause of the evidence. */
export interface Fact {
  clause: Clause;
  source: EvidenceSentence;
  /** How much each term is about this clause. */
  about: TermWeights;
}

export type TermWeights = Map<string, number>;

const NEARBY = 0.25;
const CONTEXT = 0.75;

export function readEvidence(evidence: CheckedEvidence[]): Fact[] {
  return evidence.flatMap(({ title, section, lang, sentences }, index) => {
    const read = (text: string) => readStatement(text, lexicon(lang));
    const headings = [title, section].filter(Boolean).map(read);
    const sources: EvidenceSentence[] = headings.map((each) => ({
      ...each,
      index,
      context: headings,
      asserts: false,
    }));
    let lead: Statement[] = [];
    for (const statement of sentences.map(read)) {
      const { text } = statement;
      const item = text.startsWith("•") || !/[.!?:]\W*$/.test(text);
      const answers = lead[0]?.text.endsWith("?");
      const context = item || answers ? [...headings, ...lead] : headings;
      sources.push({ ...statement, index, context, asserts: !text.endsWith("?") });
      if (/[:?]$/.test(text) && !text.startsWith("•")) lead = [statement];
      else if (!item && !answers) lead = [];
    }
    const rows = sources.filter(({ text }) => ROW.test(text));
    return sources.flatMap((source, i) =>
      facts(source, sources[i - 1], rows.includes(source) ? rows : []),
    );
  });
}

function facts(
  source: EvidenceSentence,
  previous: EvidenceSentence | undefined,
  table: EvidenceSentence[],
): Fact[] {
  // A sentence may continue the subject of the one before, but a row or a list item does not.
  const nearby = previous?.text.endsWith(".") ? previous.terms : [];
  const continues = uses(source, source.language.pronouns);
  const contextTerms = source.context.flatMap((each) => [...each.terms]);
  // Under the heading "Hats", a row that says "hat" is more about hats than one that does not.
  const unclaimed = contextTerms.filter((term) => !table.some((row) => row.terms.has(term)));
  return source.clauses.map((clause) => ({
    clause,
    source,
    about: weigh([
      [nearby, continues ? 2 * NEARBY : NEARBY],
      [contextTerms, NEARBY],
      [unclaimed, CONTEXT],
      // A clause with a figure of its own says less about its neighbours than one without.
      ...source.clauses.map((other): [Iterable<string>, number] => [
        other.terms.keys(),
        other === clause ? 1 : other.figures.length && clause.figures.length ? 0.5 : CONTEXT,
      ]),
    ]),
  }));
}

/** Each term with the greatest weight that it is given. */
export function weigh(groups: [Iterable<string>, number][]): TermWeights {
  const weights: TermWeights = new Map();
  for (const [terms, weight] of groups) {
    for (const term of terms) weights.set(term, Math.max(weight, weights.get(term) ?? 0));
  }
  return weights;
}
