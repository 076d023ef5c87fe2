/** Decides whether a model's draft may be shown, and what it cites. */

import { type Case, readCase } from "./claims";
import { affinity, type CheckedEvidence, readEvidence } from "./evidence";
import { checkForm } from "./form";
import { lexicon } from "./lexicon";
import { checkNames } from "./names";
import { checkNegation } from "./negation";
import { checkFigures, checkLinks, holds } from "./values";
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

function cite({ claims, facts }: Case): number[] {
  const support = new Map<number, number>();
  for (const { about, clause } of claims) {
    const scored = facts.map((fact) => ({
      index: fact.source.index,
      score:
        affinity(about, fact) + 2 * clause.figures.filter((figure) => holds(fact, figure)).length,
    }));
    const best = scored.reduce((a, b) => (b.score > a.score ? b : a));
    support.set(best.index, (support.get(best.index) ?? 0) + best.score);
  }
  return support.size ? [...support].sort((a, b) => b[1] - a[1]).map(([index]) => index) : [0];
}
