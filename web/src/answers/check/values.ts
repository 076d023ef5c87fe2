/** A figure or a link must be in the evidence, and be said there of the same thing. */

import { words } from "../../shared/text/terms";
import { holds, misplaced, traceable } from "./align";
import type { Case, Claim } from "./claims";
import type { Fact, Weights } from "./evidence";
import { type Figure, isPrice, sameFigure, sortOf } from "./figures";
import { firstFault, type Rejection, reject } from "./verdict";

/** One word is enough to tell two rows apart. */
const LEAD = 0.25;
/** A day or a month is more often the subject than the value, so it takes more to misplace one. */
const DATE_LEAD = 0.75;

export function checkFigures(given: Case): Rejection | undefined {
  return (
    firstFault(given.claims, (claim) =>
      firstFault(claim.clause.figures.flatMap(eachDay), (figure) =>
        borneOut(figure, claim, given) ? undefined : reject("number", figure.text),
      ),
    ) ?? checkAgreedPrice(given)
  );
}

function borneOut(figure: Figure, claim: Claim, given: Case): boolean {
  const { facts } = given;
  if (namesSubject(figure, claim, given)) return true;
  const holders = facts.filter((fact) => holds(fact, figure));
  if (holders.length === 0 && !figure.loose) return false;
  if (!traceable(claim, given)) return true;
  if (holders.length > 0 && holders.every((fact) => countsOtherThings(figure, fact))) return false;
  const unused = (other: Figure) =>
    sortOf(other) === sortOf(figure) &&
    (!figure.loose || !!figure.counts?.some((term) => other.counts?.includes(term))) &&
    !claim.clause.figures.some((own) => sameFigure(own, other, true));
  const rivals = facts.filter(
    (fact) => !holders.includes(fact) && fact.clause.figures.some(unused),
  );
  const lead = figure.kind === "weekday" || figure.kind === "month" ? DATE_LEAD : LEAD;
  return !subjects(claim, figure).some((about) => misplaced(about, holders, rivals, lead));
}

/** "28 gears" is not borne out by "28 lb", nor "18 bikes" by "18 to sign for a rental". */
function countsOtherThings(figure: Figure, { clause, source }: Fact): boolean {
  const [counted] = figure.counts ?? [];
  if (figure.kind !== "amount" || figure.unit || !figure.beforeNoun || !counted) return false;
  return clause.figures
    .filter((other) => sameFigure(figure, other, true))
    .every(
      (other) =>
        other.unit ||
        !(clause.terms.has(counted) || source.frame.some(({ terms }) => terms.has(counted))),
    );
}

/** The 10 of "Windows 10" is part of what was asked about, and no finding of the answer's. */
function namesSubject(figure: Figure, { clause }: Claim, given: Case): boolean {
  const { question, polar, language } = given;
  if (polar || figure.kind !== "amount" || figure.unit) return false;
  const inDigits = (text: string) =>
    words(text).map((word) => `${language.numbers.get(word) ?? word}`);
  const said = inDigits(clause.text);
  const at = said.indexOf(String(figure.values[0]));
  const asked = ` ${inDigits(question.text).join(" ")} `;
  const pairs = at < 0 ? [] : [said.slice(Math.max(at - 1, 0), at + 1), said.slice(at, at + 2)];
  return pairs.some((pair) => pair.length === 2 && asked.includes(` ${pair.join(" ")} `));
}

/** "Tuesday to Friday" claims four days. */
function eachDay(figure: Figure): Figure[] {
  if (figure.kind !== "weekday") return [figure];
  return figure.values.map((day) => ({ ...figure, values: [day] }));
}

/** What a figure is said of: never itself, and each day of a range in turn. */
function subjects({ about, clause }: Claim, figure: Figure): Weights[] {
  const only = (kind: string, kept?: number) =>
    new Map(
      [...about].filter(([term]) => !term.startsWith(`${kind}:`) || term === `${kind}:${kept}`),
    );
  const range = clause.figures.find(({ kind, values }) => kind === "weekday" && values.length > 1);
  if (range && figure.kind === "time") return range.values.map((day) => only("weekday", day));
  return [only(figure.kind)];
}

/** A yes to "Is it $10?" states that price. A yes to "Is it under $10?" does not. */
function checkAgreedPrice({ reply, question, facts, language }: Case): Rejection | undefined {
  const compares = [...language.bounds].some((term) => question.terms.has(term));
  if (reply !== "yes" || compares) return undefined;
  const prices = question.clauses.flatMap((clause) => clause.figures).filter(isPrice);
  const stray = prices.find((price) => !facts.some((fact) => holds(fact, price)));
  return stray && reject("number", stray.text);
}

export function checkLinks(given: Case): Rejection | undefined {
  const { claims, facts } = given;
  const linking = facts.filter((fact) => fact.clause.links.length > 0);
  return firstFault(claims, (claim) =>
    firstFault(claim.clause.links, ({ key, text }) => {
      // A site may be named without the page's path.
      const holders = linking.filter((fact) =>
        fact.clause.links.some((link) => [link.key, link.key.split("/")[0]].includes(key)),
      );
      const wrong =
        holders.length === 0 ||
        (traceable(claim, given) && misplaced(claim.about, holders, linking, LEAD));
      return wrong ? reject("link", text) : undefined;
    }),
  );
}
