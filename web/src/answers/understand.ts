/** Finds a message's language, intent and context. Mirrors src/tabside/answers/understand.py. */

import type { Judge } from "../models/encoders/judge";
import type { AskRequest, HistoryTurn, Intent } from "../shared/api";
import { head } from "../shared/text/characters";
import { messageLanguage } from "./language";

const HISTORY_TURNS = 2;
const [QUESTION_CHARACTERS, ANSWER_CHARACTERS] = [120, 200];

export interface Query {
  lang: string;
  intent: Intent;
  /** What the judge reads as the question. */
  message: string;
  /** The conversation, if the message needs it. */
  earlier: string;
  /** What is searched for: the visitor's words and, for a follow-up, a fuller form. */
  wordings: string[];
}

/** `siteLanguages` is ordered by size, largest first. */
export async function understand(
  request: AskRequest,
  judge: Judge,
  siteLanguages: string[],
): Promise<Query> {
  const { question: message, rewritten, history = [] } = request;
  const earlier = conversation(history);
  const classification = await judge.classify(message, earlier);
  let { lang, page_lang: assumed } = request;
  if (!lang) {
    const questions = history.slice(-HISTORY_TURNS).map((turn) => turn.question);
    const before = questions.join(" ");
    if (before)
      assumed = messageLanguage(before, await judge.classify(before), assumed, siteLanguages);
    lang = messageLanguage(message, classification, assumed, siteLanguages);
  }
  const alone = { lang, intent: classification.intent, message, earlier: "", wordings: [message] };
  if (rewritten && rewritten !== message) {
    return { ...alone, intent: "question", message: rewritten, wordings: [message, rewritten] };
  }
  return classification.follows
    ? { ...alone, earlier, wordings: [message, `${message} ${earlier}`] }
    : alone;
}

/** The last exchange and then the question before it, so that cutting loses the oldest. */
function conversation(history: HistoryTurn[]): string {
  const turns = history.slice(-HISTORY_TURNS).reverse();
  const texts = turns.flatMap(({ question, answer = "" }, age) => [
    head(question, QUESTION_CHARACTERS),
    age ? "" : head(answer, ANSWER_CHARACTERS),
  ]);
  return texts.filter(Boolean).join(" / ");
}
