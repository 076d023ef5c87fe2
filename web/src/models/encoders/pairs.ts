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
const [MESSAGE, EARLIER, PASSAGE, ONLY_IN_EARLIER] = [0, 3, 6, 9];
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
  asked.unshift(...frame.slice(0, 1));
  const context = before.length ? [...end, ...before.slice(0, EARLIER_TOKENS)] : [];
  context.push(...frame.slice(1, -1));
  const ids = [...asked, ...context];
  const spans = parts.map((part) => {
    const start = ids.length;
    return [start, ids.push(...network.tokens(part).slice(0, MAX_TOKENS - 1 - start))];
  });
  const passage = ids.slice(asked.length + context.length);
  const types = [
    ...matches(asked, passage).map((match) => MESSAGE + match),
    ...matches(context, passage).map((match) => EARLIER + match),
    ...matches(passage, asked).map((match, at) =>
      !match && context.includes(passage[at] as number) ? ONLY_IN_EARLIER : PASSAGE + match,
    ),
  ];
  const logits = await network.run([...ids, ...end], [...types, PASSAGE]);
  return Float32Array.of(...logits.subarray(0, MARKS), ...partMarks(logits.subarray(MARKS), spans));
}

/** For each token: 0 if `others` lacks it, 2 if it has the same neighbour there, or else 1. */
export function matches(tokens: number[], others: number[]): number[] {
  const doubles = new Set(others.map((token, at) => `${token} ${others[at + 1]}`));
  const joined = tokens.map((token, at) => at > 0 && doubles.has(`${tokens[at - 1]} ${token}`));
  return tokens.map((token, at) =>
    joined[at] || joined[at + 1] ? 2 : Number(others.includes(token)),
  );
}

/** The mean of the marks in each span of tokens. */
export function partMarks(marks: Float32Array, spans: number[][]): number[] {
  return spans.map((span) => {
    const tokens = marks.subarray(...span);
    return tokens.length ? tokens.reduce((sum, logit) => sum + logit) / tokens.length : NEVER;
  });
}
