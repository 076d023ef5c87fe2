/** A figure or a link must be in the evidence, and be said there of the same thing. */

import type { Case, Claim } from "./claims";
import { bestAffinity, type Fact } from "./evidence";
import { type Figure, sameFigure, sortOf } from "./figures";
import { firstFault, type Rejection, reject } from "./verdict";

/** By how much another fact must fit a claim better, to show that a value was misplaced. */
const MARGIN = 0.2;
const MARGIN_SHARE = 0.25;

/** Whether the claim is about one of the rivals rather than about any fact that holds its value. */
export function misplaced({ about }: Claim, holders: Fact[], rivals: Fact[]): boolean {
  const held = bestAffinity(about, holders);
  return bestAffinity(about, rivals) > held + Math.max(MARGIN, held * MARGIN_SHARE);
}

export function holds(fact: Fact, figure: Figure): boolean {
  // A table may give the currency once, in its header.
  const bare = [fact.source, ...fact.source.frame].some(({ text }) =>
    /[([ ]\p{Sc}[)\]:]|\(%\)/u.test(text),
  );
  return fact.clause.figures.some((other) => sameFigure(figure, other, bare));
}

export function checkFigures({ claims, facts, translated }: Case): Rejection | undefined {
  return firstFault(claims, (claim) =>
    firstFault(claim.clause.figures.flatMap(eachDay), (figure) => {
      const holders = facts.filter((fact) => holds(fact, figure));
      if (holders.length === 0 && !figure.loose) return reject("number", figure.text);
      if (translated || (figure.loose && figure.values[0] === 1 && holders.length === 0)) return;
      const unused = (other: Figure) =>
        sortOf(other) === sortOf(figure) &&
        !claim.clause.figures.some((own) => sameFigure(own, other, true));
      const rivals = facts.filter(
        (fact) => !holders.includes(fact) && fact.clause.figures.some(unused),
      );
      return misplaced(claim, holders, rivals) ? reject("number", figure.text) : undefined;
    }),
  );
}

/** "Tuesday to Friday" claims four days. */
function eachDay(figure: Figure): Figure[] {
  if (figure.kind !== "weekday") return [figure];
  return figure.values.map((day) => ({ ...figure, values: [day] }));
}

export function checkLinks({ claims, facts, translated }: Case): Rejection | undefined {
  return firstFault(claims, (claim) =>
    firstFault(claim.clause.links, ({ key, text }) => {
      const linking = facts.filter((fact) => fact.clause.links.length > 0);
      const holders = linking.filter((fact) => fact.clause.links.some((link) => link.key === key));
      const wrong = holders.length === 0 || (!translated && misplaced(claim, holders, linking));
      return wrong ? reject("link", text) : undefined;
    }),
  );
}
