/** Checks that a draft only rephrases its evidence and adds nothing. */

import { coverage, sum } from "./align";
import type { Claim, ParsedDraft } from "./claims";
import type { Fact } from "./evidence";
import { firstRejection, type Rejection, reject } from "./result";
import { uses } from "./statement";

/** What a word of a short answer costs when the sentence that its clause rests on lacks it. */
const COST = {
  /** Other evidence has it. */
  fromElsewhere: 0.5,
  newWord: 1,
  /** New words make up half their clause. */
  newClaim: 2,
};
/** A short answer may have one word of its own. A summary needs more, up to a limit. */
const ALLOWED = { least: 1.5, perWord: 2, most: 5 };
/** What a summary's sentence costs when no sentence of the evidence has half its words. */
const LOOSE_SENTENCE = 2;

/** Stemming leaves "deliver" and "delivery" apart. */
const root = (term: string) => term.slice(0, 5);

export function checkWording(parsed: ParsedDraft): Rejection | undefined {
  const added = parsed.excess ? addedBySummary(parsed) : addedByAnswer(parsed);
  const allowed = Math.min(ALLOWED.most, ALLOWED.least + parsed.excess * ALLOWED.perWord);
  const tooMuch = sum([...added.values()]) > allowed;
  return (
    firstRejection(
      parsed.claims,
      (claim) => checkPromise(claim, parsed) ?? checkPremise(claim, parsed),
    ) ?? (tooMuch ? reject("unsupported", [...added.keys()].join(" ")) : undefined)
  );
}

/** "Free", "guaranteed" and the like must be said in the evidence, and of the same thing. */
function checkPromise(
  { clause, content, sentence }: Claim,
  { facts, language, question }: ParsedDraft,
) {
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

/** Rejects a figure given for something that only the question names, such as a tandem's price. */
function checkPremise(
  { clause, sentence }: Claim,
  { facts, question, language, excess }: ParsedDraft,
) {
  if (excess || clause.figures.every((figure) => figure.maybeIdiom || figure.kind !== "amount"))
    return undefined;
  const known = new Set(facts.flatMap((fact) => [...rootsOf(fact)]));
  const isSubject = (term: string) => !language.fillers.has(term) && !language.bounds.has(term);
  const assumed = [...sentence.terms].find(
    (term) => question.terms.has(term) && isSubject(term) && !known.has(root(term)),
  );
  return assumed === undefined ? undefined : reject("unsupported", assumed);
}

/** A small model compares figures no better than by chance, so it may only state them. */
export function checkRanking({ claims, facts, question, language, translated }: ParsedDraft) {
  if (translated) return undefined;
  if (!uses(question, language.or) || !uses(question, language.comparatives)) return undefined;
  const ranking = claims
    .flatMap(({ sentence }) => sentence.words)
    .find(
      (word) =>
        language.comparatives.has(word) && !facts.some((fact) => fact.source.words.includes(word)),
    );
  return ranking === undefined ? undefined : reject("unsupported", ranking);
}

const wordOf = (term: string, { clause }: Claim) => clause.terms.get(term) ?? term;
const rootsOf = (fact: Fact) => new Set([...fact.about.keys()].map(root));

/**
 * Terms of the question count as known, except in a yes-or-no question, where they are the claim.
 */
const ownTerms = ({ content }: Claim, { isYesNo, question }: ParsedDraft) =>
  content.filter((term) => isYesNo || !question.terms.has(term));

/** Each word that a clause has and its closest fact lacks, with its cost. */
function addedByAnswer(parsed: ParsedDraft): Map<string, number> {
  const roots = parsed.facts.map(rootsOf);
  const added = new Map<string, number>();
  for (const claim of parsed.claims) {
    const own = ownTerms(claim, parsed);
    const lacking = roots.map((known) => own.filter((term) => !known.has(root(term))));
    const stray = lacking.reduce((a, b) => (b.length < a.length ? b : a));
    const fresh = stray.filter((term) => !roots.some((known) => known.has(root(term))));
    const freshCost = fresh.length * 2 >= claim.content.length ? COST.newClaim : COST.newWord;
    for (const term of stray)
      added.set(wordOf(term, claim), fresh.includes(term) ? freshCost : COST.fromElsewhere);
  }
  return added;
}

/** A summary merges sentences, so it is held to the evidence as a whole. */
function addedBySummary(parsed: ParsedDraft): Map<string, number> {
  const { claims, facts } = parsed;
  const known = new Set(facts.flatMap((fact) => [...rootsOf(fact)]));
  const added = new Map<string, number>();
  for (const claim of claims) {
    const fresh = ownTerms(claim, parsed).filter((term) => !known.has(root(term)));
    for (const term of fresh) added.set(wordOf(term, claim).toLowerCase(), COST.newWord);
    const { text, terms } = claim.sentence;
    const loose = fresh.length > 0 && facts.every((fact) => coverage([...terms], fact) < 0.5);
    if (loose) added.set(text, LOOSE_SENTENCE);
  }
  return added;
}
