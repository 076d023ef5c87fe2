/** Decides whether a model's draft may be shown, and what it cites. */

import { closest, match } from "./align";
import { type ParsedDraft, parseDraft, readClaims } from "./claims";
import { checkCopiedWords } from "./copied-words";
import { type CheckedEvidence, readEvidence } from "./evidence";
import { lexicon } from "./lexicon";
import { checkNames } from "./names";
import { checkNegation } from "./negation";
import { type CheckResult, reject } from "./result";
import { checkShape } from "./shape";
import { readStatement } from "./statement";
import { checkFigures, checkLinks } from "./values";
import { checkRanking, checkWording } from "./wording";

export type { CheckedEvidence } from "./evidence";

export interface CheckInput {
  question: string;
  /** The questions before it, which a follow-up's answer may restate. */
  earlier?: string[];
  /** How many things it asks, each of which needs a clause. */
  parts?: number;
  /** The sentences that the search chose as the answer, if the draft must keep to one. */
  anchors?: string[];
  /** Whether its wording is left to the verifier. */
  reworded?: boolean;
  /** The draft's language. */
  lang: string;
  evidence: CheckedEvidence[];
}

export function check(draft: string, input: CheckInput): CheckResult {
  const { question, earlier = [], lang, evidence, parts = 1, anchors = [] } = input;
  const language = lexicon(lang);
  const seen = evidence.flatMap((each) => [each.title, each.section, ...each.sentences]).join("\n");
  const malformed = checkShape(draft, question, seen, language);
  if (malformed) return malformed;

  const parsed = parseDraft(draft, question, readEvidence(evidence), language);
  for (const term of earlier.flatMap((text) => [...readStatement(text, language).terms])) {
    parsed.question.terms.add(term);
  }
  if (parts > 1 && parsed.claims.length < parts) return reject("incomplete", draft);
  const result = checkClaims(draft, parsed, input.reworded);
  return (result.ok && !parsed.translated && checkCopiedWords(draft, anchors, parsed)) || result;
}

function checkClaims(draft: string, parsed: ParsedDraft, reworded = false): CheckResult {
  if (parsed.facts.length === 0) return reject("unsupported", draft);
  return (
    checkLinks(parsed) ??
    checkFigures(parsed) ??
    checkNames(parsed) ??
    checkRanking(parsed) ??
    (parsed.translated || reworded
      ? undefined
      : (checkNegation(parsed) ?? checkWording(parsed))) ?? {
      ok: true,
      cited: cite(parsed),
    }
  );
}

function cite({ claims, facts, question }: ParsedDraft): number[] {
  const support = new Map<number, number>();
  // A bare "no" has no claims, so it cites what matches the question.
  for (const claim of claims.length ? claims : readClaims(question, [])) {
    const fact = closest(claim, facts);
    const score = fact ? match(claim, fact) : 0;
    if (fact && score > 0)
      support.set(fact.source.index, score + (support.get(fact.source.index) ?? 0));
  }
  // A translation may share no word with its evidence, which comes best first.
  return support.size ? [...support].sort((a, b) => b[1] - a[1]).map(([index]) => index) : [0];
}
