/** Has the model write one draft, then checks it and has it reviewed. */

import type { Evidence, WrittenSentence } from "../../shared/api";
import { type CheckInput, check } from "../check/check";
import { clean } from "../check/clean";
import { checkParaphrase } from "../check/paraphrase";
import { withSupport } from "../check/support";
import { checkYesNo } from "../check/yes-no";
import { withoutWeakest } from "../evidence";
import type { TracedEngine } from "../traced-engine";
import { type DraftRequest, draftPrompt, type OwnerInstructions } from "./prompts";
import { approves, REVIEW_TOKENS } from "./review";

const maxTokens = ({ paraphrase }: DraftRequest) => (paraphrase ? 200 : 96);

/** A model's draft. `cited` and `sentences` are absent if it was rejected. */
export interface Draft {
  text: string;
  cited?: Evidence[];
  sentences?: WrittenSentence[];
}

/** `quote` is the text that will stand under the draft. */
export type DraftRequirements = Pick<CheckInput, "parts" | "anchors"> & { quote: string };

export async function draft(
  model: TracedEngine,
  owner: OwnerInstructions,
  wanted: DraftRequest,
  { quote, ...requirements }: DraftRequirements,
): Promise<Draft> {
  const request = await fitToContext(model, owner, wanted);
  if (request.evidence.length === 0) return { text: "" };
  const messages = draftPrompt(owner, request);
  const step = await model.run("draft", { messages, maxTokens: maxTokens(request) });
  step.evidence = request.evidence.flatMap(({ sentences }) => sentences.map(({ text }) => text));
  const text = clean(step.text);
  if (step.fault) return { text };

  const { question, earlier, lang } = request;
  const evidence = request.evidence.map((passage) => ({
    ...passage,
    sentences: passage.sentences.map((sentence) => sentence.text),
  }));
  const input = { question, earlier, lang, evidence, ...requirements };
  const result =
    checkYesNo(text, quote, lang) ??
    (request.paraphrase ? await checkParaphrase(model, text, input) : check(text, input));
  if ("scores" in result) step.verified = result.scores;
  if (!result.ok) {
    step.fault = `${result.fault}: ${result.detail}`;
    return { text };
  }
  if (model.engine.writer.review && !(await approves(model, request, text))) return { text };
  if ("sentences" in result) {
    const support = result.sentences.flatMap((sentence) => sentence.support);
    const cited = request.evidence.filter(({ sentences }) =>
      sentences.some(({ text }) => support.some((each) => text.includes(each))),
    );
    return { text, cited, sentences: result.sentences };
  }
  const cited = result.cited.flatMap((index) => request.evidence[index] ?? []);
  return { text, cited, sentences: withSupport(text, input) };
}

/** Drops history, then the weakest sentences, until a draft and its review fit the context. */
async function fitToContext(
  model: TracedEngine,
  owner: OwnerInstructions,
  request: DraftRequest,
): Promise<DraftRequest> {
  const { earlier, evidence } = request;
  const room = maxTokens(request) + REVIEW_TOKENS;
  if (evidence.length === 0 || (await model.fits(draftPrompt(owner, request), room)))
    return request;
  const less = earlier.length
    ? { earlier: earlier.slice(1) }
    : { evidence: withoutWeakest(evidence) };
  return fitToContext(model, owner, { ...request, ...less });
}
