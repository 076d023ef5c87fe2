/** A name must be in the evidence, and be said there of the same thing. */

import { fold, words } from "../../text/terms";
import type { Case, Claim } from "./claims";
import { affinity, bestAffinity, type Fact } from "./evidence";
import type { Name } from "./statement";
import { firstFault, type Rejection, reject } from "./verdict";

export function checkNames(given: Case): Rejection | undefined {
  const { claims, facts, language, question, polar } = given;
  // German gives every noun a capital, so its names are left to the wording check.
  if (language.lang === "de") return undefined;
  const spelled = new Set(facts.flatMap((fact) => words(fact.clause.text)));
  const known = (term: string, claim: Claim) =>
    facts.some((fact) => fact.about.has(term)) ||
    spelled.has(fold(claim.clause.terms.get(term) ?? ""));

  return firstFault(claims, (claim) =>
    firstFault(claim.clause.names, (name) => {
      const terms =
        name.doubtful && !opensWithName(name, claim, given) ? name.terms.slice(1) : name.terms;
      const missing = terms.filter((term) => !known(term, claim));
      const asked = missing.every((term) => question.terms.has(term));
      const tolerated = asked && (missing.length < terms.length || !polar);
      if (missing.length > 0 && !tolerated) return reject("name", name.text);
      return undefined;
    }),
  );
}

function opensWithName(name: Name, claim: Claim, { facts, language, translated }: Case): boolean {
  const [first = ""] = words(name.text);
  if (language.fillers.has(name.terms[0] ?? "") || language.endings.test(first)) return false;
  if (translated) return name.terms.length > 1;
  const best = bestAffinity(claim.about, facts);
  const displaced = (fact: Fact) =>
    fact.clause.names.some(
      (other) => !other.doubtful && !claim.sentence.terms.has(other.terms[0] ?? ""),
    );
  return (
    name.terms.length > 1 ||
    facts.some((fact) => affinity(claim.about, fact) === best && displaced(fact))
  );
}
