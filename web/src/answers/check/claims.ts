/** Parses a draft into claims, each with the weighted terms that it is about. */

import { sentences } from "../../shared/text/sentences";
import { fold } from "../../shared/text/terms";
import { type Fact, type TermWeights, weigh } from "./evidence";
import type { Lexicon } from "./lexicon";
import { type Clause, readStatement, type Statement } from "./statement";

/** A clause of the draft. */
export interface Claim {
  clause: Clause;
  sentence: Statement;
  about: TermWeights;
  /** Its terms, less the fillers. */
  content: string[];
}

/** A parsed draft, with the question and the facts that it is checked against. */
export interface ParsedDraft {
  language: Lexicon;
  question: Statement;
  /** Whether the question asks for a yes or a no. */
  isYesNo: boolean;
  /** The draft's leading yes or no. */
  reply: "yes" | "no" | undefined;
  claims: Claim[];
  /** How many content words the draft has beyond those of a short answer. */
  excess: number;
  facts: Fact[];
  /** Whether some evidence is in another language, so that words cannot be compared. */
  translated: boolean;
}

/** The content words of a short answer: one or two plain sentences. */
const SHORT = 12;
const NAME_WEIGHT = 2;
const FILLER_WEIGHT = 0.5;
const SENTENCE_WEIGHT = 0.5;
const QUESTION_WEIGHT = 0.5;

export function parseDraft(
  draft: string,
  asked: string,
  facts: Fact[],
  language: Lexicon,
): ParsedDraft {
  const question = readStatement(asked, language);
  const [opening = "", word = ""] = draft.match(/^[¡\s]*(\p{L}+)\s*(?:[,.!;:—–]|- |$)/u) ?? [];
  const reply = (["yes", "no"] as const).find((each) => language[each].has(fold(word)));
  const rest = sentences(reply ? draft.slice(opening.length) : draft);
  // A bare yes claims what was asked.
  const said = rest.length === 0 && reply === "yes" ? [asked] : rest;
  const claims = said.flatMap((text, i) =>
    readClaims(readStatement(text, language), i === 0 ? question.terms : []),
  );
  return {
    language,
    question,
    isYesNo: reply !== undefined || isYesNoQuestion(question),
    reply,
    claims,
    excess: Math.max(0, claims.flatMap((claim) => claim.content).length - SHORT),
    facts,
    translated: facts.some((fact) => fact.source.language !== language),
  };
}

/** Search keywords such as "weather in Lisbon today" ask for facts, as a "what" does. */
function isYesNoQuestion({ text, words, language }: Statement): boolean {
  const keywords =
    words.length > 3 && !text.includes("?") && !language.isFunctionWord(words[0] ?? "");
  return !keywords && !language.asking.test(fold(text));
}

export function readClaims(sentence: Statement, topic: Iterable<string>): Claim[] {
  const names = sentence.clauses.flatMap((clause) =>
    clause.names.flatMap((name) =>
      name.startsSentence && name.terms.length === 1 ? [] : name.terms,
    ),
  );
  const termWeight = (term: string) => {
    if (names.includes(term) || term.includes(":")) return NAME_WEIGHT;
    return sentence.language.fillers.has(term) ? FILLER_WEIGHT : 1;
  };
  const isContent = (term: string) => !sentence.language.fillers.has(term);
  // "It costs $9" is about whatever was asked.
  const elliptical = names.length === 0 && [...sentence.terms].filter(isContent).length <= 2;
  return sentence.clauses.map((clause) => {
    const near = weigh([
      [elliptical ? topic : [], QUESTION_WEIGHT],
      [sentence.terms, SENTENCE_WEIGHT],
      [clause.terms.keys(), 1],
    ]);
    const about = new Map([...near].map(([term, weight]) => [term, weight * termWeight(term)]));
    return { clause, sentence, about, content: [...clause.terms.keys()].filter(isContent) };
  });
}
