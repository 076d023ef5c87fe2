/** Builds the taught models' inputs in Node, for the Python test that compares them with training's. */

import { Tokenizer } from "@huggingface/tokenizers";
import { claimPair } from "../../models/encoders/claims";
import type { Claim } from "../../models/encoders/protocol";
import type { Turn } from "../../shared/api";
import { answerPrompt, rewritePrompt, type Section } from "./prompts";

export function pairs(definition: object, frame: number[], claims: Claim[]) {
  const tokenizer = new Tokenizer(definition, {});
  const tokens = (text: string) => tokenizer.encode(text, { add_special_tokens: false }).ids;
  return claims.map((claim) => claimPair({ tokens }, frame, claim));
}

export function prompts(sections: Section[], question: string, earlier: Turn): string[] {
  return [
    ...answerPrompt(sections, question),
    ...answerPrompt(sections, question, earlier),
    ...rewritePrompt(question, [earlier]),
  ].map(({ content }) => content);
}
