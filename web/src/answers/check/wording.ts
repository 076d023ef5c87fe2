/** A draft may rephrase its evidence, but not add to it. */

import type { Case, Claim } from "./claims";
import { type Rejection, reject } from "./verdict";

const SHORT = 25;
const SLACK = 0.3;

export function checkWording({
  claims,
  facts,
  language,
  question,
  polar,
}: Case): Rejection | undefined {
  const known = new Set(facts.flatMap((fact) => [...fact.about.keys()]));
  const content = ({ clause }: Claim) =>
    [...clause.terms.keys()].filter((term) => !language.fillers.has(term));
  const length = claims.flatMap(content).length;
  let added: string[] = [];
  for (const claim of claims) {
    const terms = content(claim);
    const promise = terms.find((term) => language.promises.has(term) && !known.has(term));
    if (promise && !claim.clause.negated) return reject("unsupported", claim.clause.text);
    const fresh = terms.filter((term) => !known.has(term) && (polar || !question.terms.has(term)));
    if (fresh.length * 2 > terms.length)
      added = [...added, ...fresh.map((term) => claim.clause.terms.get(term) ?? term)];
  }
  return added.length > Math.max(0, length - SHORT) * SLACK
    ? reject("unsupported", added.join(" "))
    : undefined;
}
