/** Finds the facts of the evidence that a claim of the draft is based on. */

import type { Claim, ParsedDraft } from "./claims";
import type { Fact, TermWeights } from "./evidence";
import { type Figure, sameFigure } from "./figures";

/** A table may give the unit once, as in "Price (€)". */
const UNIT_IN_HEADER = /[([ ][\p{Sc}%][)\]:]/u;

/** The share of a claim's terms that another fact needs in order to count as a rival source. */
const LEAST_SHARE = 0.3;

export function hasFigure({ clause, source }: Fact, figure: Figure): boolean {
  const unitInHeader = [source, ...source.context].some(({ text }) => UNIT_IN_HEADER.test(text));
  return clause.figures.some((other) => sameFigure(figure, other, unitInHeader));
}

export const sum = (numbers: number[]) => numbers.reduce((a, b) => a + b, 0);

function affinity(about: TermWeights, fact: Fact): number {
  return sum([...about].map(([term, weight]) => weight * (fact.about.get(term) ?? 0)));
}

/** How well a fact matches a claim's words and figures. */
export function match({ about, clause }: Claim, fact: Fact): number {
  return affinity(about, fact) + clause.figures.filter((figure) => hasFigure(fact, figure)).length;
}

export function closest(claim: Claim, facts: Fact[]): Fact | undefined {
  const scores = facts.map((fact) => match(claim, fact));
  return facts[scores.indexOf(Math.max(...scores))];
}

/** The share of some terms that a fact is about. */
export function coverage(terms: string[], fact: Fact): number {
  return terms.filter((term) => fact.about.has(term)).length / (terms.length || 1);
}

/**
 * Whether shared words can show which fact a claim is based on. A long draft is a summary that
 * merges sentences, so its claims are traceable only where they copy a clause.
 */
export function isTraceable(
  { content }: Claim,
  { facts, excess, translated }: ParsedDraft,
): boolean {
  const copies = ({ clause }: Fact) =>
    content.length >= 3 &&
    content.every((term) => clause.terms.has(term)) &&
    clause.terms.size <= 2 * content.length;
  return !translated && (excess === 0 || facts.some(copies));
}

/**
 * Whether a value was taken from the wrong fact. It was if every fact that has it (`holders`)
 * matches the claim worse than some rival does, by at least `margin`.
 */
export function isMisplaced(
  about: TermWeights,
  holders: Fact[],
  rivals: Fact[],
  margin: number,
): boolean {
  const ahead = (a: Fact, b: Fact) =>
    sum(
      [...about].map(
        ([term, weight]) =>
          weight * Math.max(0, (a.about.get(term) ?? 0) - (b.about.get(term) ?? 0)),
      ),
    );
  const close = rivals.filter(
    (rival) => affinity(about, rival) >= sum([...about.values()]) * LEAST_SHARE,
  );
  const beaten = (holder: Fact) =>
    close.some((rival) => ahead(rival, holder) >= Math.max(margin, 1.5 * ahead(holder, rival)));
  return close.length > 0 && holders.every(beaten);
}
