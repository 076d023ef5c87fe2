/** Checks a comparison that the draft makes by itself, as in "Tea is cheaper, at $2. Juice is $3." */

import { type Rejection, reject } from "./result";

const LESS = "(?:cheap|light|short|small|low|earli)(?:er|est)|(?:less|least) expensive";
const MORE = "(?:dear|heavi|long|larg|bigg|high)(?:er|est)|(?:more|most) expensive";
const RANKING = new RegExp(`\\b(?:is|are) (?:the |our )?(?:(${LESS})|${MORE})\\b`, "i");
/** An amount with its currency, or else with the word after it. */
const AMOUNT = /([$€£]) ?(\d[\d,]*(?:\.\d+)?)|(\d[\d,]*(?:\.\d+)?) ?(\p{L}+?)s?\b/gu;

function amountsIn(text: string) {
  return [...text.matchAll(AMOUNT)].map(([, currency, price, count, word]) => ({
    unit: currency ?? word,
    value: Number((price ?? count)?.replaceAll(",", "")),
  }));
}

/** The winner's amount must beat the others that the draft gives, or else all in the evidence. */
export function checkRanking(draft: string, evidence: string): Rejection | undefined {
  const ranking = draft.match(RANKING);
  if (!ranking || evidence.toLowerCase().includes(ranking[0].toLowerCase())) return undefined;
  const [winner, ...named] = amountsIn(draft.slice(ranking.index));
  const like = ({ unit }: { unit?: string }) => unit === winner?.unit;
  const rivals = named.some(like) ? named.filter(like) : amountsIn(evidence).filter(like);
  const values = rivals.map(({ value }) => value);
  const best = (ranking[1] ? Math.min : Math.max)(winner?.value ?? 0, ...values);
  const checked = winner?.value === best && values.some((value) => value !== best);
  return checked ? undefined : reject("ranking", ranking[0]);
}
