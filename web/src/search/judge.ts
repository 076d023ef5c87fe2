/** The twin of search/judge.py: which sentence answers a question, and how sure that is. */

import { hasValue } from "../text/cues";
import { terms } from "../text/terms";
import { bestLine, introduces, type Scored } from "./quote";
import type { Calibration, Line } from "./types";

const FEW_PASSAGES = 60;
const MANY_PASSAGES = 240;
const CONFIDENCE_SCALE = 3;
const USUAL_COVERAGE = 0.5;
const ONLY_VALUE = 9;

type Weights = Map<string, number>;

export interface Asked {
  weights: Weights;
  own: Weights;
  length: number;
  value: string | undefined;
  onlyValue: boolean;
  translated: boolean;
}

export interface Reading {
  context: string;
  lang: string;
  lines: Line[];
  fused: number;
  score: number;
  lineScores: number[];
}

export interface Verdict {
  reading: number;
  line: number;
  confidence: number;
  scored: Scored[][];
}

export const mean = (numbers: number[]) => numbers.reduce((a, b) => a + b, 0) / numbers.length;

/** Each line as a model reads it: under its heading, after the words that introduce it. */
export function inContext(heading: string, lines: Line[]): string[] {
  let introduction = "";
  return lines.map((line) => {
    const text = line.text.trim();
    const led = line.kind === "list" || line.kind === "code" ? introduction : "";
    if (line.kind === "paragraph") introduction = introduces(line) ? `${text} ` : "";
    return (heading ? `${heading}: ` : "") + led + text;
  });
}

function coverage(text: string, lang: string, weights: Weights): number {
  const found = new Set(terms(text, lang));
  let [covered, total] = [0, 0];
  for (const [term, weight] of weights) {
    total += weight;
    if (found.has(term)) covered += weight;
  }
  return total ? covered / total : 0;
}

const wholeCoverage = ({ context, lines, lang }: Reading, weights: Weights) =>
  coverage([context, ...lines.map((line) => line.text)].join(" "), lang, weights);

export function judge(
  readings: Reading[],
  runnersUp: number[],
  asked: Asked,
  siteSize: number,
  calibration: Calibration,
): Verdict | undefined {
  const { select, gate } = calibration;
  const scaled = (raw: number) => (raw - calibration.floor) / calibration.unit;
  const holdsValue = (line: Line) => hasValue(line.text, asked.value);

  const scored = readings.map((reading) => {
    const base =
      select.passage * scaled(reading.score) +
      select.fused * reading.fused +
      select.passage_coverage * wholeCoverage(reading, asked.weights);
    const texts = inContext(reading.context, reading.lines);
    return reading.lines.map((line, i): Scored => {
      const share = coverage(texts[i] ?? "", reading.lang, asked.weights);
      const own = scaled(reading.lineScores[i] ?? 0) + select.coverage * share;
      return { line, score: base + own + (holdsValue(line) ? select.value : 0), coverage: share };
    });
  });
  const [best] = readings
    .flatMap((reading, number) => {
      const found = bestLine(scored[number] ?? [], reading.lang);
      return found ? { ...found, reading, number } : [];
    })
    .sort((a, b) => b.score - a.score);
  if (!best) return undefined;

  const { reading } = best;
  let covered = wholeCoverage(reading, asked.weights);
  if (asked.translated) covered = Math.max(covered, USUAL_COVERAGE);
  else if (asked.own.size) covered = Math.min(covered, 2 * wholeCoverage(reading, asked.own) - 1);
  const background = runnersUp.length ? mean(runnersUp) : calibration.unrelated;
  const size =
    Math.log(Math.max(siteSize, 1) / FEW_PASSAGES) / Math.log(MANY_PASSAGES / FEW_PASSAGES);
  const margin =
    gate.sentence * scaled(Math.max(...reading.lineScores)) +
    gate.passage * scaled(reading.score) +
    gate.coverage * covered -
    gate.background * scaled(Math.min(background, calibration.related)) -
    gate.length * Math.log(1 + asked.length) -
    (asked.value && !reading.lines.some(holdsValue) ? gate.no_value : 0) +
    (asked.onlyValue && holdsValue(reading.lines[best.place] as Line) ? ONLY_VALUE : 0) -
    gate.crowding * Math.min(Math.max(size, 0), 1) -
    gate.offset;
  const confidence = 1 / (1 + Math.exp(-margin / CONFIDENCE_SCALE));
  return { reading: best.number, line: best.place, confidence, scored };
}
