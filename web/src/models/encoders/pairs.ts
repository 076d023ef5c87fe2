/** The judge model's input and output layout. Mirrors src/tabside/models/pairs.py. */

import type { Intent } from "../../shared/api";
import type { JudgeCall } from "./protocol";

export const INTENTS: Intent[] = [
  "question",
  "greeting",
  "thanks",
  "goodbye",
  "human",
  "about",
  "complaint",
];
export const LANGUAGES = ["en", "es", "fr", "de", "el", "it", "pt", "nl", "ru", "zh", "ar"];
// Where each kind of logit starts in a judge's output.
export const [SCORE, FOLLOWS, INTENT] = [0, 1, 2];
export const LANGUAGE = INTENT + INTENTS.length;
export const MARKS = LANGUAGE + LANGUAGES.length;

export const MAX_TOKENS = 512;
const [OPENING_TOKENS, CLOSING_TOKENS, EARLIER_TOKENS] = [96, 48, 80];
const NEVER = -1e4;

export interface Network {
  tokens(text: string): number[];
  run(ids: number[], types?: number[]): Promise<Float32Array>;
}

/** The judge's logits, with one mark for each part in place of one for each token. */
export async function judgePair(
  network: Network,
  frame: number[],
  { message, earlier, parts }: JudgeCall,
): Promise<Float32Array> {
  const end = frame.slice(-1);
  const [asked, before] = [network.tokens(message), network.tokens(earlier)];
  // A long post keeps its title and its last lines, which is where people ask.
  asked.splice(OPENING_TOKENS, asked.length - OPENING_TOKENS - CLOSING_TOKENS);
  if (before.length) asked.push(...end, ...before.slice(0, EARLIER_TOKENS));
  const ids = [...frame.slice(0, 1), ...asked, ...frame.slice(1, -1)];
  const second = ids.length;
  const spans = parts.map((part) => {
    const start = ids.length;
    return [start, ids.push(...network.tokens(part).slice(0, MAX_TOKENS - 1 - start))];
  });
  ids.push(...end);
  const logits = await network.run(
    ids,
    ids.map((_, at) => Number(at >= second)),
  );
  return Float32Array.of(...logits.subarray(0, MARKS), ...partMarks(logits.subarray(MARKS), spans));
}

/** The mean of the marks in each span of tokens. */
export function partMarks(marks: Float32Array, spans: number[][]): number[] {
  return spans.map((span) => {
    const tokens = marks.subarray(...span);
    return tokens.length ? tokens.reduce((sum, logit) => sum + logit) / tokens.length : NEVER;
  });
}
