/** The verifier's input and output layout. Mirrors src/tabside/models/claims.py. */

import { MAX_TOKENS, type Network, partMarks } from "./pairs";
import type { Claim } from "./protocol";

export const HEADING = "# ";
const [CLAIM_TOKENS, PART_TOKENS, OPENING_TOKENS, CLOSING_TOKENS] = [128, 256, 32, 48];
const NEIGHBOUR_WEIGHT = 0.3;
const [EVIDENCE, CONTEXT, CLAIM, ONLY_IN_CONTEXT] = [0, 3, 6, 9];

/** The logit that the claim is supported, and then a mark for each part of its evidence. */
export async function verifyClaim(network: Network, frame: number[], claim: Claim) {
  const { ids, types, spans } = claimPair(network, frame, claim);
  const logits = await network.run(ids, types);
  return Float32Array.of(logits[0] as number, ...partMarks(logits.subarray(1), spans));
}

export function claimPair(network: Pick<Network, "tokens">, frame: number[], claim: Claim) {
  const tokens = (text: string) => network.tokens(` ${text.replaceAll("`", "")}`);
  const [own, before, end] = [tokens(claim.text), tokens(claim.context), frame.slice(-1)];
  before.splice(OPENING_TOKENS, before.length - OPENING_TOKENS - CLOSING_TOKENS);
  const context = [...frame.slice(1, -1), ...before, ...end];
  const said = [...own.slice(0, CLAIM_TOKENS), ...end];

  const parts = claim.evidence.map((part) => tokens(`${part}\n`).slice(0, PART_TOKENS));
  const scores = overlaps(parts, own);
  const ranked = parts.map((part, at) => ({
    part,
    heading: Number(claim.evidence[at]?.startsWith(HEADING)),
    score: scores[at] ?? 0,
  }));
  let room = MAX_TOKENS - 1 - context.length - said.length;
  for (const { part } of ranked.sort((a, b) => b.heading - a.heading || b.score - a.score)) {
    if (part.length > room) part.length = 0;
    room -= part.length;
  }

  const evidence = frame.slice(0, 1);
  const spans = parts.map((part) => [evidence.length, evidence.push(...part)]);
  const types = [
    ...matches(evidence, said).map((match) => EVIDENCE + match),
    ...matches(context, evidence).map((match) => CONTEXT + match),
    ...matches(said, evidence).map((match, at) =>
      !match && context.includes(said[at] as number) ? ONLY_IN_CONTEXT : CLAIM + match,
    ),
  ];
  return { ids: [...evidence, ...context, ...said], types, spans };
}

function matches(tokens: number[], others: number[]): number[] {
  const doubles = new Set(others.map((token, at) => `${token} ${others[at + 1]}`));
  const joined = tokens.map((token, at) => at > 0 && doubles.has(`${tokens[at - 1]} ${token}`));
  return tokens.map((token, at) =>
    joined[at] || joined[at + 1] ? 2 : Number(others.includes(token)),
  );
}

function overlaps(parts: number[][], said: number[]): number[] {
  const shared = parts.map((part) => [...new Set(part)].filter((token) => said.includes(token)));
  const holders = (token: number) => shared.filter((tokens) => tokens.includes(token)).length;
  const own = shared.map((tokens) => tokens.reduce((sum, token) => sum + 1 / holders(token), 0));
  return own.map(
    (score, at) => score + NEIGHBOUR_WEIGHT * ((own[at - 1] ?? 0) + (own[at + 1] ?? 0)),
  );
}
