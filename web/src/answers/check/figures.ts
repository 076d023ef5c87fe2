/** Reads amounts, times and dates, so that "9 am" is "9:00" and "two weeks" is "14 days". */

import { type Lexicon, PERIODS } from "./lexicon";
import { joinTokens, type Token } from "./tokens";

export interface Figure {
  kind: "amount" | "ordinal" | "time" | "weekday" | "month";
  text: string;
  /** Every value that it may mean. A time is in minutes from midnight. */
  values: number[];
  unit?: string | undefined;
  /** The period of a rate, as in "$9 a month". */
  per?: string | undefined;
  /** Spelled out with no unit: often only a turn of phrase, as in "one of the two". */
  maybeIdiom?: boolean;
  /** The terms just after it, which say what it counts. */
  counts?: string[];
  /** Whether the first of them follows it directly, as in "3 gears". */
  beforeNoun?: boolean;
}

const CURRENCY = /^(?:\p{Sc}|chf)$/u;
const NOON = 12 * 60;
const LENGTHS: Record<string, [number, string]> = {
  hour: [60, "minute"],
  day: [24 * 60, "minute"],
  week: [7 * 24 * 60, "minute"],
  year: [12, "month"],
};

/** The figure that starts at a token, and the index after it. */
export function readFigure(
  tokens: Token[],
  at: number,
  language: Lexicon,
): [Figure, number] | undefined {
  const token = tokens[at];
  if (!token) return undefined;
  const single = (kind: Figure["kind"], values: number[], maybeIdiom = false): [Figure, number] => [
    { kind, text: token.text, values, maybeIdiom },
    at + 1,
  ];
  if (token.kind === "time") return single("time", minutes(token.folded));

  // In English "may", "march" and "sat" are also verbs.
  const proper = language.lang !== "en" || token.text !== token.folded;
  const weekday = language.weekdays.get(token.folded);
  if (weekday && (proper || token.text.length > 4)) {
    const last = language.weekdays.get(tokens[at + 2]?.folded ?? "");
    if (!last || !language.until.has(tokens[at + 1]?.folded ?? "")) {
      return single("weekday", [weekday]);
    }
    const length = ((last - weekday + 7) % 7) + 1;
    const values = Array.from({ length }, (_, i) => ((weekday - 1 + i) % 7) + 1);
    return [{ kind: "weekday", text: joinTokens(tokens.slice(at, at + 3)), values }, at + 3];
  }
  const month = language.months.get(token.folded);
  const modal = at === 0 && language.isFunctionWord(token.folded) && tokens[1]?.kind === "word";
  if (month && (proper || token.text.length > 5) && !modal) return single("month", [month]);
  const ordinal = language.ordinals.get(token.folded);
  if (ordinal) return single("ordinal", [ordinal], true);
  return readAmount(tokens, at, language);
}

function readAmount(tokens: Token[], at: number, language: Lexicon): [Figure, number] | undefined {
  const word = (i: number) => tokens[i]?.folded ?? "";
  const unitAt = (i: number) =>
    language.units.get(word(i)) ?? (CURRENCY.test(word(i)) ? word(i) : undefined);
  const inDigits = tokens[at]?.kind === "digits";
  let value = inDigits ? parseNumber(word(at), language.lang) : language.numbers.get(word(at));
  if (value === undefined) return undefined;

  let end = at + 1;
  const skipHyphen = () => (word(end) === "-" ? end + 1 : end);
  const ones = language.numbers.get(word(skipHyphen())) ?? 10;
  if (!inDigits && value >= 20 && ones < 10) [value, end] = [value + ones, skipHyphen() + 1];
  for (; language.scales.has(word(end)); end++) value *= language.scales.get(word(end)) ?? 1;

  const symbol = CURRENCY.test(unitAt(at - 1) ?? "") && tokens[at - 2]?.kind !== "digits";
  // In "two $5 coupons" the sign belongs to the next figure.
  const taken =
    tokens[end + 1]?.kind === "digits" && !tokens[end + 1]?.spaced && CURRENCY.test(word(end));
  let unit = symbol ? unitAt(at - 1) : taken ? undefined : unitAt(skipHyphen());
  if (unit && !symbol) end = skipHyphen() + 1;
  const text = joinTokens(tokens.slice(symbol ? at - 1 : at, end));
  // "3 business days" and "3 to 5 days" are in days too.
  const range = language.until.has(word(end)) && tokens[end + 1]?.kind === "digits";
  const qualified = tokens[end]?.kind === "word" && !language.isFunctionWord(word(end));
  if (range) unit ??= unitAt(end + 2);
  else if (qualified && !language.per.has(word(end)) && tokens[end + 1]?.kind === "word") {
    unit ??= unitAt(end + 1);
  }
  const maybeIdiom = !inDigits && !unit && value <= 12;
  return [
    { kind: "amount", text, values: [value], unit, per: rate(tokens, end, language), maybeIdiom },
    end,
  ];
}

function rate(tokens: Token[], from: number, language: Lexicon): string | undefined {
  for (const [i, { kind, folded }] of tokens.slice(from, from + 6).entries()) {
    const period = language.units.get(tokens[from + i + 1]?.folded ?? "") ?? "";
    if (language.per.has(folded) && PERIODS.includes(period)) return period;
    if (kind !== "word" && folded !== "-") break;
    if (language.and.has(folded) || language.but.has(folded)) break;
  }
  return undefined;
}

/** A separator before exactly three digits groups thousands, unless it is English's full stop. */
function parseNumber(text: string, lang: string): number {
  const digits = text.replace(/[^\d.,]/g, "");
  const [, whole = digits, mark, last = ""] = digits.match(/^(.*)([.,])(\d+)$/) ?? [];
  const decimal = lang === "en" ? "." : ",";
  const groups = last.length === 3 && whole !== "0" && mark !== decimal;
  // A version such as 3.11.2 only has to differ from other versions.
  return Number(`${whole.replace(/\D/g, "")}${groups ? "" : "."}${last}`);
}

function minutes(time: string): number[] {
  const [hour = 0, minute = 0] = (time.match(/\d+/g) ?? []).map(Number);
  if (/[ap]/.test(time)) return [(hour % 12) * 60 + minute + (time.includes("p") ? NOON : 0)];
  const clock = (hour % 24) * 60 + minute;
  // "5:30" is likelier to be the afternoon than dawn.
  return /^[1-7]:/.test(time) ? [clock, clock + NOON] : [clock];
}

function inBaseUnit({ values: [value = 0], unit }: Figure): [number, string | undefined] {
  const [length, base] = LENGTHS[unit ?? ""] ?? [1, unit];
  return [value * length, base];
}

export const isPrice = ({ unit = "" }: Figure) => unit === "%" || CURRENCY.test(unit);

/** Whether the evidence's figure supports the draft's. */
export function sameFigure(claim: Figure, fact: Figure, allowMissingCurrency: boolean): boolean {
  const shared = claim.values.some((value) => fact.values.includes(value));
  if (claim.kind !== fact.kind) {
    const [time, other] = claim.kind === "time" ? [claim, fact] : [fact, claim];
    const hour = ((other.values[0] ?? 0) % 12) * 60;
    if (time.kind !== "time")
      return shared && !claim.unit && !fact.unit && isCount(claim) && isCount(fact);
    // The 9 of "9 to 5 pm".
    return other.kind === "amount" && !other.unit && time.values.some((at) => at % NOON === hour);
  }
  if (claim.per && fact.per && claim.per !== fact.per) return false;
  if (!claim.unit || !fact.unit) return shared && (allowMissingCurrency || !isPrice(claim));
  const [[a, unitA], [b, unitB]] = [inBaseUnit(claim), inBaseUnit(fact)];
  return unitA === unitB && Math.abs(a - b) <= 1e-9 * a;
}

const isCount = ({ kind }: Figure) => kind === "amount" || kind === "ordinal";

/** Figures of one sort can be mistaken for each other. */
export function sortOf(figure: Figure): string {
  return PERIODS.includes(figure.unit ?? "") ? "period" : (figure.unit ?? figure.kind);
}
