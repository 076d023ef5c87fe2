/** One draft, from its prompt to its verdict. Writer, checker and reviewer share one `Request`. */

import type { Evidence } from "../shared/api";
import { check, type Given } from "./check/check";
import { clean } from "./check/clean";
import { checkYesNo } from "./check/yes-no";
import { withoutWeakest } from "./evidence";
import { draftPrompt, type Owner, type Request } from "./prompts";
import { approves, REVIEW_TOKENS } from "./review";
import type { Model } from "./traced-engine";

const MAX_TOKENS = 96;

/** `cited` is absent if the draft was rejected. */
export interface Draft {
  text: string;
  cited?: Evidence[];
}

/** `quote` is the text that will stand under the draft. */
export type Demands = Pick<Given, "parts" | "anchors"> & { quote: string };

export async function draft(
  model: Model,
  owner: Owner,
  wanted: Request,
  { quote, ...demands }: Demands,
): Promise<Draft> {
  const request = await fitted(model, owner, wanted);
  if (request.evidence.length === 0) return { text: "" };
  const messages = draftPrompt(owner, request);
  const step = await model.run("draft", { messages, maxTokens: MAX_TOKENS });
  step.evidence = request.evidence.flatMap(({ sentences }) => sentences.map(({ text }) => text));
  const text = clean(step.text);
  if (step.fault) return { text };

  const { question, earlier, lang } = request;
  const evidence = request.evidence.map((passage) => ({
    ...passage,
    sentences: passage.sentences.map((sentence) => sentence.text),
  }));
  const verdict =
    checkYesNo(text, quote, lang) ?? check(text, { question, earlier, lang, evidence, ...demands });
  if (!verdict.ok) {
    step.fault = `${verdict.fault}: ${verdict.detail}`;
    return { text };
  }
  if (model.engine.writer.review && !(await approves(model, request, text))) return { text };
  return { text, cited: verdict.cited.flatMap((index) => request.evidence[index] ?? []) };
}

/** Less of the history, then fewer sentences, until there is room for a draft and its review. */
async function fitted(model: Model, owner: Owner, request: Request): Promise<Request> {
  const { earlier, evidence } = request;
  const room = MAX_TOKENS + REVIEW_TOKENS;
  if (evidence.length === 0 || (await model.fits(draftPrompt(owner, request), room)))
    return request;
  const less = earlier.length
    ? { earlier: earlier.slice(1) }
    : { evidence: withoutWeakest(evidence) };
  return fitted(model, owner, { ...request, ...less });
}
