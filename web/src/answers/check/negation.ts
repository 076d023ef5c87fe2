/** Checks that a draft does not deny what the evidence affirms, or the reverse. */

import { coverage, isTraceable, match } from "./align";
import { type Claim, type ParsedDraft, readClaims } from "./claims";
import type { Fact } from "./evidence";
import { isPrice } from "./figures";
import type { Lexicon } from "./lexicon";
import { firstRejection, type Rejection, reject } from "./result";
import { type Clause, type Statement, uses } from "./statement";

/** A fact contradicts a claim only if it is about this share of the claim's sentence. */
const LEAST_COVERAGE = 0.5;

export function checkNegation(parsed: ParsedDraft): Rejection | undefined {
  return (
    firstRejection(parsed.claims, (claim) =>
      isTraceable(claim, parsed) && (contradicted(claim, parsed) || onlyDenied(claim, parsed))
        ? reject("negation", claim.clause.text)
        : undefined,
    ) ?? checkReply(parsed)
  );
}

/** The terms that one clause denies and the other affirms. */
function denied(negative: Clause, positive: Clause, { fillers }: Lexicon): string[] {
  if (!negative.negated || positive.negated) return [];
  const scope = [...new Set(negative.negated)];
  // A negation applies to its first content word: "repair" in "we do not usually repair scooters".
  const target = scope.find((term) => !fillers.has(term) && !term.includes(":")) ?? scope[0] ?? "";
  const shared = scope.filter((term) => positive.terms.has(term));
  return shared.includes(target) || shared.length * 2 > scope.length ? shared : [];
}

/** The terms of `a` whose opposites `b` has instead. */
function opposed(a: Clause, b: Clause, { opposites }: Lexicon): string[] {
  if (!a.negated !== !b.negated) return [];
  const only = (clause: Clause, has: string, lacks: string) =>
    clause.terms.has(has) && !clause.terms.has(lacks);
  return opposites.flatMap(([x = "", y = ""]) => [
    ...(only(a, x, y) && only(b, y, x) ? [x] : []),
    ...(only(a, y, x) && only(b, x, y) ? [y] : []),
  ]);
}

/** "Not unless it is faulty" agrees with "only if it is faulty". */
const excepts = (negative: Statement, positive: Statement) =>
  uses(negative, negative.language.exceptions) && uses(positive, positive.language.conditions);

function disputed({ clause, sentence }: Claim, fact: Fact): string[] {
  const { language } = sentence;
  return [
    ...(excepts(sentence, fact.source) ? [] : denied(clause, fact.clause, language)),
    ...(excepts(fact.source, sentence) ? [] : denied(fact.clause, clause, language)),
    ...opposed(clause, fact.clause, language),
  ];
}

/** Whether it says yes to, or prices, something that the evidence mentions only to deny it. */
function onlyDenied({ clause, sentence }: Claim, { facts, reply, language }: ParsedDraft): boolean {
  const commits = reply === "yes" || clause.figures.some(isPrice);
  if (!commits || clause.negated || uses(sentence, language.conditions)) return false;
  const asserted = facts.filter((fact) => fact.source.asserts);
  const claimed = sentence.clauses.flatMap((each) => (each.negated ? [] : [...each.terms.keys()]));
  const affirmed = (scope: string[]) =>
    asserted.some(({ clause }) => !clause.negated && scope.every((term) => clause.terms.has(term)));
  return asserted.some(
    ({ clause: { negated = [] }, source }) =>
      negated.length > 0 &&
      negated.every((term) => claimed.includes(term)) &&
      !uses(source, language.exceptions) &&
      !affirmed(negated),
  );
}

/** What holds on Sundays says nothing about Mondays. */
function ofAnotherDay({ sentence }: Claim, { source }: Fact): boolean {
  const days = ({ terms }: Statement) => [...terms].filter((term) => term.startsWith("weekday:"));
  const [claimed, stated] = [days(sentence), days(source)];
  return claimed.length > 0 && stated.length > 0 && !claimed.some((day) => stated.includes(day));
}

function contradicted(claim: Claim, { facts }: ParsedDraft): boolean {
  const asserted = facts.filter((fact) => fact.source.asserts && !ofAnotherDay(claim, fact));
  const agreeing = asserted.filter((fact) => disputed(claim, fact).length === 0);
  return asserted.some((fact) => {
    const terms = disputed(claim, fact);
    // One shared word is a coincidence, unless the sentence has hardly any other.
    const shared = [...claim.sentence.terms].filter((term) => fact.about.has(term));
    const related = shared.length > 1 || claim.sentence.terms.size <= 2;
    if (
      terms.length === 0 ||
      !related ||
      (claim.content.length > 0 && coverage(claim.content, fact) < LEAST_COVERAGE)
    )
      return false;
    // Other clauses of the same sentence count only if they mention a disputed term.
    const isRelevant = (other: Fact) =>
      other.source !== fact.source || terms.some((term) => other.clause.terms.has(term));
    return !agreeing.some(
      (other) => isRelevant(other) && match(claim, other) >= match(claim, fact),
    );
  });
}

/** A leading yes affirms the question, and a leading no denies it. */
function checkReply(parsed: ParsedDraft): Rejection | undefined {
  const { reply, question, claims, language } = parsed;
  const [asked] = readClaims(question, []);
  if (!reply || !asked) return undefined;
  const [first] = claims;
  let wrong: boolean;
  if (reply === "yes") {
    wrong =
      (!!first && denied(first.clause, asked.clause, language).length > 0) ||
      contradicted(asked, parsed);
  } else {
    wrong = first ? restates(first, asked) : !contradicted(asked, parsed);
  }
  return wrong ? reject("negation", reply) : undefined;
}

/** Whether a sentence says just what was asked, with nothing to set against it. */
function restates({ clause, sentence }: Claim, asked: Claim): boolean {
  const { language } = sentence;
  const negative = sentence.clauses.some((each) => each.negated);
  return (
    negative === !!asked.clause.negated &&
    !uses(sentence, language.conditions) &&
    opposed(clause, asked.clause, language).length === 0 &&
    asked.clause.figures.every(({ kind }) => kind === "weekday") &&
    asked.content.length > 0 &&
    asked.content.every((term) => sentence.terms.has(term))
  );
}
