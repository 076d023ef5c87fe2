/** Has the model judge a draft that the code's checks have passed. */

import type { TracedEngine } from "../traced-engine";
import { type DraftRequest, reviewPrompt } from "./prompts";

export const REVIEW_TOKENS = 32;
const QUESTIONS = ["answers_question", "supported"];
const SCHEMA = {
  type: "object",
  properties: Object.fromEntries(QUESTIONS.map((name) => [name, { type: "boolean" }])),
  required: QUESTIONS,
  additionalProperties: false,
};

/** Only a real `true` to both questions approves. An engine may ignore the schema. */
export async function approves(
  model: TracedEngine,
  request: DraftRequest,
  draft: string,
): Promise<boolean> {
  const messages = reviewPrompt(request, draft);
  const step = await model.run("review", { messages, maxTokens: REVIEW_TOKENS, schema: SCHEMA });
  try {
    const review = JSON.parse(step.text);
    step.fault ??= QUESTIONS.find((name) => review[name] !== true);
  } catch {
    step.fault ??= "malformed";
  }
  return !step.fault;
}
