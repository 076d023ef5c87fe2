/** Decides whether a model's draft may be shown, and what it cites. */

import { closest, match } from "./align";
import { type Case, readCase, readClaims } from "./claims";
import { type CheckedEvidence, readEvidence } from "./evidence";
import { checkForm } from "./form";
import { lexicon } from "./lexicon";
import { checkNames } from "./names";
import { checkNegation } from "./negation";
import { checkFigures, checkLinks } from "./values";
import { reject, type Verdict } from "./verdict";
import { checkWording } from "./wording";

export type { CheckedEvidence } from "./evidence";
export type { Fault, Verdict } from "./verdict";

export interface Given {
  question: string;
  /** The draft's language. */
  lang: string;
  evidence: CheckedEvidence[];
}

export function check(draft: string, { question, lang, evidence }: Given): Verdict {
  const language = lexicon(lang);
  const seen = evidence.flatMap((each) => [each.title, each.section, ...each.sentences]).join("\n");
  const malformed = checkForm(draft, question, seen, language);
  if (malformed) return malformed;

  const given = readCase(draft, question, readEvidence(evidence), language);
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
