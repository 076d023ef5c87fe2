/** Writes an answer from a quote's evidence, or returns the quote. */

import type { Engine } from "../models/engines/engine";
import type { Reply, Writer } from "../shared/api";
import { answer as answerWithGeneral } from "./general/answer";
import { draftPrompt, type OwnerInstructions } from "./general/prompts";
import { partsOf, resolve, type WritingJob } from "./job";
import { answer as answerWithTaught, LEAST_CONFIDENCE } from "./taught/answer";
import { TracedEngine } from "./traced-engine";

/** Whether the model has anything to do. A refused question may yet be reworded or split. */
export function hasWork(writer: Writer, { question, quote }: WritingJob): boolean {
  const speaks = writer.languages.length === 0 || writer.languages.includes(quote.lang);
  const mayFindMore = quote.follow_up || partsOf(question, quote.lang).length > 1;
  const mayOverrule = writer.answers_only && quote.confidence >= LEAST_CONFIDENCE;
  const hopeful = quote.status === "answered" || mayFindMore || mayOverrule;
  return speaks && quote.intent === "question" && hopeful;
}

export async function write(engine: Engine, job: WritingJob, signal: AbortSignal): Promise<Reply> {
  const model = new TracedEngine(engine, signal);
  const answer = engine.writer.answers_only ? answerWithTaught : answerWithGeneral;
  return { ...(await answer(model, await resolve(model, job))), trace: model.trace };
}

export async function warmUp(
  engine: Engine,
  owner: OwnerInstructions,
  signal: AbortSignal,
): Promise<void> {
  // The taught writer has no instructions to read.
  if (engine.writer.answers_only) return;
  const paraphrase = Boolean(engine.verify);
  const messages = draftPrompt(owner, {
    question: "",
    lang: "en",
    earlier: [],
    evidence: [],
    paraphrase,
  });
  await engine.generate({ messages, maxTokens: 2 }, signal);
}
