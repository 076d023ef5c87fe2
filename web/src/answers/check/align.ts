/** Which facts a claim rests on. */

import type { Case, Claim } from "./claims";
import type { Fact, Weights } from "./evidence";
import { type Figure, sameFigure } from "./figures";

/** A table may give the unit once, as in "Price (€)". */
const UNIT_IN_HEADER = /[([ ][\p{Sc}%][)\]:]/u;

/** The share of a claim that a rival must be about. */
const LEAST_SHARE = 0.3;

export function holds({ clause, source }: Fact, figure: Figure): boolean {
  const bare = [source, ...source.frame].some(({ text }) => UNIT_IN_HEADER.test(text));
  return clause.figures.some((other) => sameFigure(figure, other, bare));
}

export const sum = (numbers: number[]) => numbers.reduce((a, b) => a + b, 0);

function affinity(about: Weights, fact: Fact): number {
  return sum([...about].map(([term, weight]) => weight * (fact.about.get(term) ?? 0)));
}

/** How well a fact matches a claim's words and figures. */
export function match({ about, clause }: Claim, fact: Fact): number {
  return affinity(about, fact) + clause.figures.filter((figure) => holds(fact, figure)).length;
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
 * Whether shared words can tell what a claim rests on. A long draft is a summary, which merges
 * sentences, so there they can only where it copies a clause.
 */
export function traceable({ content }: Claim, { facts, excess, translated }: Case): boolean {
  const copies = ({ clause }: Fact) =>
    content.length >= 3 &&
    content.every((term) => clause.terms.has(term)) &&
    clause.terms.size <= 2 * content.length;
  return !translated && (excess === 0 || facts.some(copies));
}

/**
 * Whether a value was taken from the wrong place: for each fact that holds it, some rival is about
 * the claim, and has at least `lead` more of it while lacking little that the holder has.
 */
export function misplaced(about: Weights, holders: Fact[], rivals: Fact[], lead: number): boolean {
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
    close.some((rival) => ahead(rival, holder) >= Math.max(lead, 1.5 * ahead(holder, rival)));
  return close.length > 0 && holders.every(beaten);
}
