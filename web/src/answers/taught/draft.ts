/** Has the taught writer pick its sections and write one draft, which is then checked. */

import type { Evidence, Turn, WrittenSentence } from "../../shared/api";
import { withoutInstructions } from "../evidence";
import type { TracedEngine } from "../traced-engine";
import { checkDraft } from "./check";
import { answerPrompt, DECLINE, readReply } from "./prompts";

const MAX_TOKENS = 96;
/** The geometric mean of the probabilities of an answer's tokens. Below it, most are false. */
const LEAST_FLUENCY = 0.7;

export interface TaughtDraft {
  /** Empty if the model declined. */
  cited: Evidence[];
  /** The probability that it gave to its first section, or to declining. 0 if it failed. */
  sureness: number;
  text: string;
  /** Absent if the text may not be shown. */
  sentences?: WrittenSentence[];
}

export async function draft(
  model: TracedEngine,
  evidence: Evidence[],
  question: string,
  earlier?: Turn,
): Promise<TaughtDraft> {
  const sections = evidence.map(withoutInstructions);
  const messages = () => answerPrompt(sections, question, earlier);
  while (sections.length && !(await model.fits(messages(), MAX_TOKENS))) sections.pop();
  if (sections.length === 0) return { cited: [], sureness: 0, text: "" };

  const step = await model.run("draft", {
    messages: messages(),
    maxTokens: MAX_TOKENS,
    scored: true,
  });
  const { confidence = 0, firstConfidence = 0, outputTokens = 1 } = step;
  const { cited, text } = readReply(step.text, sections);
  // A refusal says nothing of a first section that the model was not shown whole.
  const declined = step.text === DECLINE && sections[0]?.text === evidence[0]?.text;
  const sureness = cited.length || declined ? firstConfidence : 0;
  step.evidence = (cited.length ? cited : sections).map((each) => `${each.heading}\n${each.text}`);
  if (cited.length === 0) step.fault ??= "declined";
  if ((confidence / firstConfidence) ** (1 / (outputTokens - 1)) < LEAST_FLUENCY)
    step.fault ??= "unsure";
  if (step.fault) return { cited, sureness, text };

  const result = await checkDraft(model, text, question, cited);
  step.verified = result.scores;
  if (!result.ok) {
    step.fault = `${result.fault}: ${result.detail}`;
    return { cited, sureness, text };
  }
  return { cited, sureness, text, sentences: result.sentences };
}
