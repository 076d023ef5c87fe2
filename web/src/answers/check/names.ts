/** Checks that each name in a draft is in the evidence, and said of the same thing. */

import { words } from "../../shared/text/terms";
import { closest, coverage, isMisplaced, isTraceable } from "./align";
import type { Claim, ParsedDraft } from "./claims";
import type { Fact } from "./evidence";
import { isPrice } from "./figures";
import { firstRejection, type Rejection, reject } from "./result";
import type { Name, Statement } from "./statement";

/** Evidence often leaves its subject unnamed, so a rival fact must match by a whole word more. */
const MARGIN = 1;
/** "Europe" and "European" are one name. */
const ROOT_LETTERS = 5;

const namesIn = (statement: Statement) => statement.clauses.flatMap((clause) => clause.names);
const isSure = (name: Name) => !name.startsSentence || name.terms.length > 1;

export function checkNames(parsed: ParsedDraft): Rejection | undefined {
  // German gives every noun a capital, so its names are left to the wording check.
  if (parsed.language.lang === "de") return undefined;
  const mentions = mentionsIn(parsed.facts);
  return firstRejection(parsed.claims, (claim) => {
    const { names } = claim.clause;
    const invented = names.find((name) => {
      const all = words(name.text);
      const parts = name.startsSentence && !opensWithName(name, claim, parsed) ? all.slice(1) : all;
      const missing = parts.filter((word) => !mentions(word, name.text));
      return missing.length > 0 && !restatesQuestion(name, missing, claim, parsed);
    });
    // A clause without a name is about a name from earlier in its sentence.
    const earlier = claim.sentence.clauses.slice(0, claim.sentence.clauses.indexOf(claim.clause));
    const subjects = names.length ? names : earlier.flatMap((clause) => clause.names).slice(0, 1);
    const wrong =
      invented ??
      subjects
        .filter((name) => isSure(name) || parsed.excess === 0)
        .find((name) => isTraceable(claim, parsed) && isSwapped(name, claim, parsed.facts));
    return wrong && reject("name", wrong.text);
  });
}

/** Names are compared as spelled, since a stem would make "Weekender" of "weekend". */
function mentionsIn(facts: Fact[]): (word: string, text: string) => boolean {
  const singular = (word: string) => word.replace(/s$/, "");
  const names = facts.flatMap((fact) => fact.clause.names.map((name) => words(name.text)));
  const initials = facts.map((fact) =>
    words(fact.clause.text)
      .map((word) => word[0])
      .join(""),
  );
  const spelled = new Set(facts.flatMap((fact) => words(fact.clause.text)).map(singular));
  const related = (a: string, b: string) =>
    a.length >= ROOT_LETTERS && b.startsWith(a.slice(0, -1)) && b.length - a.length <= 3;
  const abbreviated = (name: string[]) =>
    name.length >= 3 && spelled.has(name.map((word) => word[0]).join(""));
  return (word, text) =>
    spelled.has(singular(word)) ||
    abbreviated(words(text)) ||
    (/^\p{Lu}{2,}s?$/u.test(text) &&
      initials.some((letters) => letters.includes(singular(word)))) ||
    names.flat().some((other) => related(word, other) || related(other, word));
}

/** The names that a fact has and the claim's sentence leaves out. */
function othersIn({ source }: Fact, { sentence }: Claim): Name[] {
  return [source, ...source.context]
    .flatMap(namesIn)
    .filter((name) => name.terms.some((term) => !sentence.terms.has(term)));
}

/** A first word is a name if it does not look like a common word and stands where a name is due. */
function opensWithName(name: Name, claim: Claim, parsed: ParsedDraft): boolean {
  const { facts, language } = parsed;
  const [first = ""] = words(name.text);
  const term = language.term(first);
  if (language.fillers.has(term) || facts.some((fact) => fact.about.has(term))) return false;
  if (language.endings.test(first)) return false;
  if (name.terms.length > 1) return parsed.excess === 0;
  const fact = closest(claim, facts);
  const rest = claim.content.filter((other) => other !== term);
  return (
    parsed.excess === 0 &&
    isTraceable(claim, parsed) &&
    !!fact &&
    coverage(rest, fact) > 0.7 &&
    othersIn(fact, claim).some(isSure)
  );
}

/**
 * An answer restates its question's subject where the evidence says "he" or "the river". That is
 * allowed unless it confirms a guess, gives a price, or takes the place of another name.
 */
function restatesQuestion(
  name: Name,
  missing: string[],
  claim: Claim,
  parsed: ParsedDraft,
): boolean {
  const { question, isYesNo, facts } = parsed;
  const priced = claim.sentence.clauses.some((clause) => clause.figures.some(isPrice));
  if (isYesNo || priced || !missing.every((word) => question.words.includes(word))) return false;
  const fact = closest(claim, facts);
  if (!fact) return false;
  const own = [...name.terms.slice(1), name.next];
  return !othersIn(fact, claim).some((other) =>
    [...other.terms.slice(1), other.next].some((term) => term && own.includes(term)),
  );
}

/** Whether a fact's subject is a pronoun, which may stand for any name. */
const startsWithPronoun = ({ source }: Fact) =>
  source.words.slice(0, 4).some((word) => source.language.pronouns.has(word));

function isSwapped(name: Name, claim: Claim, facts: Fact[]): boolean {
  const holders = facts.filter((fact) => coverage(name.terms, fact) === 1);
  const proper =
    isSure(name) ||
    holders.some((fact) =>
      fact.clause.names.some((other) => !other.startsSentence && other.terms[0] === name.terms[0]),
    );
  if (!proper) return false;
  // Each word is known, but not together: "Dock Lane" for "Dock Street".
  if (holders.length === 0) {
    return (
      facts.some((fact) =>
        othersIn(fact, claim).some(
          (other) =>
            other.terms.length === name.terms.length &&
            other.terms.some((term, i) => term === name.terms[i]),
        ),
      ) &&
      name.terms.length > 1 &&
      !name.startsSentence
    );
  }
  const rivals = facts.filter(
    (fact) =>
      coverage(name.terms, fact) < 1 &&
      !startsWithPronoun(fact) &&
      othersIn(fact, claim).some(isSure),
  );
  const about = new Map([...claim.about].filter(([term]) => !name.terms.includes(term)));
  return isMisplaced(about, holders, rivals, MARGIN);
}
