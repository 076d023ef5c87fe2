/** Has the model turn a follow-up into a question that stands alone. */

import type { Turn } from "../shared/api";
import { terms } from "../shared/text/terms";
import { lexicon } from "./check/lexicon";
import { rewritePrompt as generalPrompt } from "./general/prompts";
import { rewritePrompt as taughtPrompt } from "./taught/prompts";
import type { TracedEngine } from "./traced-engine";

const MAX_TOKENS = 40;
const RECENT_TURNS = 2;
const LABEL = /^[^:?]{0,60}:\s*/;

/** Returns nothing if the model fails, or adds words that the conversation does not have. */
export async function rewrite(
  model: TracedEngine,
  question: string,
  lang: string,
  history: Turn[],
  recalled?: Turn,
): Promise<string | undefined> {
  const rewritePrompt = model.engine.writer.answers_only ? taughtPrompt : generalPrompt;
  // The recalled exchange is the oldest, so it is dropped first when there is no room.
  const turns = [...(recalled ? [recalled] : []), ...history.slice(-RECENT_TURNS)];
  while (turns.length && !(await model.fits(rewritePrompt(question, turns), MAX_TOKENS))) {
    turns.shift();
  }
  if (turns.length === 0) return undefined;
  const messages = rewritePrompt(question, turns);
  const step = await model.run("rewrite", { messages, maxTokens: MAX_TOKENS });
  if (step.fault) return undefined;

  const rewritten = withoutComments(step.text);
  const [asked, said] = [terms(question, lang), terms(rewritten, lang)];
  const earlier = turns.flatMap((turn) => terms(`${turn.question} ${turn.answer}`, lang));
  const added = said.filter((term) => !asked.includes(term));
  const invented = added.filter((term) => !earlier.includes(term));
  const keepsSubject = asked.every(
    (term) => said.includes(term) || lexicon(lang).fillers.has(term),
  );
  if (keepsSubject && invented.length <= 1 && added.length > invented.length) return rewritten;
  step.fault = "unusable";
  return undefined;
}

/** Extracts the question from a reply such as: Sure! Here it is: "When…?" This version…. */
export function withoutComments(text: string): string {
  const line = text.split("\n").find((each) => /[?？؟]|;\s*$/.test(each)) ?? "";
  const [question = ""] = line.match(/^.*?[?？؟]|.*/) ?? [];
  return question.replace(LABEL, "").replace(/^[\s"“«*]+/, "");
}
