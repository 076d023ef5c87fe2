/** A draft may rephrase its evidence, but not add to it. */

import { sum } from "./align";
import type { Case, Claim } from "./claims";
import type { Fact } from "./evidence";
import { firstFault, type Rejection, reject } from "./verdict";

const E = (globalThis as any).process.env;
/** What a word costs when the sentence that its clause rests on lacks it. */
const COST = {
  /** Other evidence has it. */
  fromElsewhere: 0.5,
  newWord: 1,
  /** New words make up half their clause. */
  newClaim: 2,
};
/** A short answer may have one word of its own. A summary needs more, up to a limit. */
const ALLOWED = { least: 1.5, perWord: +(E.PER ?? 0.6), most: +(E.MOST ?? 8) };

/** Stemming leaves "deliver" and "delivery" apart. */
const root = (term: string) => term.slice(0, 5);

export function checkWording(given: Case): Rejection | undefined {
  return firstFault(given.claims, (claim) => checkPromise(claim, given)) ?? checkAdditions(given);
}

/** "Free", "guaranteed" and the like must be said in the evidence, and of the same thing. */
function checkPromise({ clause, content, sentence }: Claim, { facts, language, question }: Case) {
  if (clause.negated) return undefined;
  const isSubject = (term: string) => !language.promises.has(term) && !language.fillers.has(term);
  const subject =
    [content, [...sentence.terms]]
      .map((terms) => terms.filter(isSubject))
      .find((terms) => terms.length) ?? [...question.terms].filter(isSubject);
  const made = (promise: string) => (fact: Fact) =>
    fact.source.asserts &&
    (fact.about.get(promise) ?? 0) >= 0.5 &&
    (subject.length === 0 || subject.some((term) => fact.about.has(term)));
  const broken = content.some((term) => language.promises.has(term) && !facts.some(made(term)));
  return broken ? reject("unsupported", clause.text) : undefined;
}

function checkAdditions({ claims, facts, question, polar, excess }: Case): Rejection | undefined {
  const roots = facts.map((fact) => new Set([...fact.about.keys()].map(root)));
  const added = new Map<string, { word: string; cost: number }>();
  for (const { content, clause } of claims) {
    // In "Do you sell helmets?" the words are the claim, so the question cannot vouch for them.
    const own = content.filter((term) => polar || !question.terms.has(term));
    const lacking = roots.map((known) => own.filter((term) => !known.has(root(term))));
    const stray = lacking.reduce((a, b) => (b.length < a.length ? b : a));
    const fresh = stray.filter((term) => !roots.some((known) => known.has(root(term))));
    const freshCost = fresh.length * 2 >= content.length ? COST.newClaim : COST.newWord;
    for (const term of stray) {
      const cost = fresh.includes(term) ? freshCost : COST.fromElsewhere;
      added.set(term, { word: clause.terms.get(term) ?? term, cost });
    }
  }
  const words = [...added.values()];
  const allowed = Math.min(ALLOWED.most, ALLOWED.least + excess * ALLOWED.perWord);
  if (sum(words.map(({ cost }) => cost)) <= allowed) return undefined;
  return reject("unsupported", words.map(({ word }) => word).join(" "));
}
