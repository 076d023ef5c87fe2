/** Checks that each figure and link is in the evidence, and said of the same thing. */

import { words } from "../../shared/text/terms";
import { hasFigure, isMisplaced, isTraceable } from "./align";
import type { Claim, ParsedDraft } from "./claims";
import type { Fact, TermWeights } from "./evidence";
import { type Figure, isPrice, sameFigure, sortOf } from "./figures";
import { firstRejection, type Rejection, reject } from "./result";

/** One word is enough to tell two rows apart. */
const MARGIN = 0.25;
/** A day or a month is more often the subject than the value, so it takes more to misplace one. */
const DATE_MARGIN = 0.75;

export function checkFigures(parsed: ParsedDraft): Rejection | undefined {
  return (
    firstRejection(parsed.claims, (claim) =>
      firstRejection(claim.clause.figures.flatMap(eachDay), (figure) =>
        isSupported(figure, claim, parsed) ? undefined : reject("number", figure.text),
      ),
    ) ?? checkAgreedPrice(parsed)
  );
}

function isSupported(figure: Figure, claim: Claim, parsed: ParsedDraft): boolean {
  const { facts } = parsed;
  if (namesSubject(figure, claim, parsed)) return true;
  const holders = facts.filter((fact) => hasFigure(fact, figure));
  if (holders.length === 0 && !figure.maybeIdiom) return false;
  if (!isTraceable(claim, parsed)) return true;
  if (holders.length > 0 && holders.every((fact) => countsOtherThings(figure, fact))) return false;
  const unused = (other: Figure) =>
    sortOf(other) === sortOf(figure) &&
    (!figure.maybeIdiom || !!figure.counts?.some((term) => other.counts?.includes(term))) &&
    !claim.clause.figures.some((own) => sameFigure(own, other, true));
  const rivals = facts.filter(
    (fact) => !holders.includes(fact) && fact.clause.figures.some(unused),
  );
  const margin = figure.kind === "weekday" || figure.kind === "month" ? DATE_MARGIN : MARGIN;
  return !subjects(claim, figure).some((about) => isMisplaced(about, holders, rivals, margin));
}

/** "28 lb" does not support "28 gears", nor "18 to sign for a rental" "18 bikes". */
function countsOtherThings(figure: Figure, { clause, source }: Fact): boolean {
  const [counted] = figure.counts ?? [];
  if (figure.kind !== "amount" || figure.unit || !figure.beforeNoun || !counted) return false;
  return clause.figures
    .filter((other) => sameFigure(figure, other, true))
    .every(
      (other) =>
        other.unit ||
        !(clause.terms.has(counted) || source.context.some(({ terms }) => terms.has(counted))),
    );
}

/** The 10 of "Windows 10" repeats the question, and so needs no evidence. */
function namesSubject(figure: Figure, { clause }: Claim, parsed: ParsedDraft): boolean {
  const { question, isYesNo, language } = parsed;
  if (isYesNo || figure.kind !== "amount" || figure.unit) return false;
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
function subjects({ about, clause }: Claim, figure: Figure): TermWeights[] {
  const only = (kind: string, kept?: number) =>
    new Map(
      [...about].filter(([term]) => !term.startsWith(`${kind}:`) || term === `${kind}:${kept}`),
    );
  const range = clause.figures.find(({ kind, values }) => kind === "weekday" && values.length > 1);
  if (range && figure.kind === "time") return range.values.map((day) => only("weekday", day));
  return [only(figure.kind)];
}

/** A yes to "Is it $10?" states that price. A yes to "Is it under $10?" does not. */
function checkAgreedPrice({
  reply,
  question,
  facts,
  language,
}: ParsedDraft): Rejection | undefined {
  const compares = [...language.bounds].some((term) => question.terms.has(term));
  if (reply !== "yes" || compares) return undefined;
  const prices = question.clauses.flatMap((clause) => clause.figures).filter(isPrice);
  const stray = prices.find((price) => !facts.some((fact) => hasFigure(fact, price)));
  return stray && reject("number", stray.text);
}

export function checkLinks(parsed: ParsedDraft): Rejection | undefined {
  const { claims, facts } = parsed;
  const linking = facts.filter((fact) => fact.clause.links.length > 0);
  return firstRejection(claims, (claim) =>
    firstRejection(claim.clause.links, ({ key, text }) => {
      // A site may be named without the page's path.
      const holders = linking.filter((fact) =>
        fact.clause.links.some((link) => [link.key, link.key.split("/")[0]].includes(key)),
      );
      const wrong =
        holders.length === 0 ||
        (isTraceable(claim, parsed) && isMisplaced(claim.about, holders, linking, MARGIN));
      return wrong ? reject("link", text) : undefined;
    }),
  );
}
