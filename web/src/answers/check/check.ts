/** Decides whether a model's draft may be shown, and what it cites. */

import { closest, match } from "./align";
import { type Case, readCase, readClaims } from "./claims";
import { type CheckedEvidence, readEvidence } from "./evidence";
import { checkExcerpt } from "./excerpt";
import { lexicon } from "./lexicon";
import { checkNames } from "./names";
import { checkNegation } from "./negation";
import { checkForm } from "./shape";
import { readStatement } from "./statement";
import { checkFigures, checkLinks } from "./values";
import { reject, type Verdict } from "./verdict";
import { checkWording } from "./wording";

export type { CheckedEvidence } from "./evidence";
export type { Fault, Verdict } from "./verdict";

export interface Given {
  question: string;
  /** The questions before it, which a follow-up's answer may restate. */
  earlier?: string[];
  /** How many things it asks, each of which needs a clause. */
  parts?: number;
  /** The sentences that the search chose as the answer, if the draft must keep to one. */
  anchors?: string[];
  /** The draft's language. */
  lang: string;
  evidence: CheckedEvidence[];
}

export function check(draft: string, given: Given): Verdict {
  const { question, earlier = [], lang, evidence, parts = 1, anchors = [] } = given;
  const language = lexicon(lang);
  const seen = evidence.flatMap((each) => [each.title, each.section, ...each.sentences]).join("\n");
  const malformed = checkForm(draft, question, seen, language);
  if (malformed) return malformed;

  const read = readCase(draft, question, readEvidence(evidence), language);
  for (const term of earlier.flatMap((text) => [...readStatement(text, language).terms])) {
    read.question.terms.add(term);
  }
  if (parts > 1 && read.claims.length < parts) return reject("incomplete", draft);
  const verdict = checkClaims(draft, read);
  return (verdict.ok && !read.translated && checkExcerpt(draft, anchors, read)) || verdict;
}

function checkClaims(draft: string, given: Case): Verdict {
  if (given.facts.length === 0) return reject("unsupported", draft);
  return (
    checkLinks(given) ??
    checkFigures(given) ??
    checkNames(given) ??
    (given.translated ? undefined : (checkNegation(given) ?? checkWording(given))) ?? {
      ok: true,
      cited: cite(given),
    }
  );
}

function cite({ claims, facts, question }: Case): number[] {
  const support = new Map<number, number>();
  // A bare no makes no claim of its own, and rests on what the question matches.
  for (const claim of claims.length ? claims : readClaims(question, [])) {
    const fact = closest(claim, facts);
    const score = fact ? match(claim, fact) : 0;
    if (fact && score > 0)
      support.set(fact.source.index, score + (support.get(fact.source.index) ?? 0));
  }
  // A translation may share no word with its evidence, which comes best first.
  return support.size ? [...support].sort((a, b) => b[1] - a[1]).map(([index]) => index) : [0];
}
