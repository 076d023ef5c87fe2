/** A draft may not deny what the evidence affirms, nor affirm what it denies. */

import { type Case, type Claim, readClaims } from "./claims";
import { affinity, type Fact } from "./evidence";
import type { Lexicon } from "./lexicon";
import type { Clause } from "./statement";
import { firstFault, type Rejection, reject } from "./verdict";

/** A fact must fit a claim this well, and this share of a perfect fit, to contradict it. */
const LEAST_AFFINITY = 1;
const LEAST_SHARE = 0.5;

export function checkNegation(given: Case): Rejection | undefined {
  return (
    firstFault(given.claims, (claim) =>
      contradicted(claim, given) ? reject("negation", claim.clause.text) : undefined,
    ) ?? checkReply(given)
  );
}

/** The term that a negation is aimed at: "repair" in "we do not usually repair scooters". */
function target({ negated = [] }: Clause, language: Lexicon): string | undefined {
  return negated.find((term) => !language.fillers.has(term)) ?? negated[0];
}

function denies(negative: Clause, positive: Clause, language: Lexicon): boolean {
  if (!negative.negated || positive.negated) return false;
  const shared = negative.negated.filter((term) => positive.terms.has(term));
  return shared.length > 1 || shared.includes(target(negative, language) ?? "");
}

function opposed(a: Clause, b: Clause, language: Lexicon): boolean {
  const only = (clause: Clause, has = "", lacks = "") =>
    clause.terms.has(has) && !clause.terms.has(lacks);
  return (
    !a.negated === !b.negated &&
    language.opposites.some(
      ([x, y]) => (only(a, x, y) && only(b, y, x)) || (only(a, y, x) && only(b, x, y)),
    )
  );
}

function contradicted({ clause, sentence, about }: Claim, { facts, language }: Case): boolean {
  const conflicts = (fact: Fact) => {
    // "Not unless faulty" and "only if faulty" agree.
    if (sentence.conditional && fact.source.conditional)
      return opposed(clause, fact.clause, language);
    return (
      denies(clause, fact.clause, language) ||
      denies(fact.clause, clause, language) ||
      opposed(clause, fact.clause, language)
    );
  };
  const perfect = [...clause.terms.keys()].reduce((sum, term) => sum + (about.get(term) ?? 0), 0);
  const asserted = facts.filter((fact) => fact.source.asserts);
  const best = (some: Fact[]) => Math.max(0, ...some.map((fact) => affinity(about, fact)));
  const against = best(asserted.filter(conflicts));
  const agreeing = best(asserted.filter((fact) => !conflicts(fact)));
  return against > agreeing && against >= Math.max(LEAST_AFFINITY, perfect * LEAST_SHARE);
}

/** A leading yes affirms the question and a leading no denies it. */
function checkReply(given: Case): Rejection | undefined {
  const { reply, question, claims, language } = given;
  const [asked] = readClaims(question, []);
  if (!reply || !asked) return undefined;
  const first = claims[0]?.clause;
  const content = [...asked.clause.terms.keys()].filter((term) => !language.fillers.has(term));
  const restates = (clause: Clause) =>
    !clause.negated === !asked.clause.negated &&
    asked.clause.figures.length === 0 &&
    content.length > 0 &&
    content.every((term) => clause.terms.has(term));
  const wrong =
    reply === "yes"
      ? (first && denies(first, asked.clause, language)) || contradicted(asked, given)
      : first
        ? restates(first) &&
          !claims[0]?.sentence.conditional &&
          !claims.some(({ clause }) => clause.negated)
        : !contradicted(asked, given);
  return wrong ? reject("negation", reply) : undefined;
}
