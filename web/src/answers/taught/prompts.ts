/** What the taught writer reads and writes. Mirrors src/tabside/tuning/writer/prompts.py. */

import type { ChatMessage } from "../../models/engines/engine";
import type { Evidence, Turn } from "../../shared/api";

export type Section = Pick<Evidence, "heading" | "text">;

export const DECLINE = "0";

const oneLine = (text: string) => text.replace(/\s+/g, " ").trim();
const exchange = (earlier?: Turn) =>
  earlier ? `Earlier: ${oneLine(earlier.question)}\nAnswered: ${oneLine(earlier.answer)}\n` : "";

export function answerPrompt(sections: Section[], question: string, earlier?: Turn): ChatMessage[] {
  const numbered = sections.map(({ heading, text }, at) => `[${at + 1}] ${heading}\n${text}\n\n`);
  const content = `${numbered.join("")}${exchange(earlier)}Question: ${oneLine(question)}`;
  return [{ role: "user", content }];
}

export function rewritePrompt(question: string, turns: Turn[]): ChatMessage[] {
  return [{ role: "user", content: `${exchange(turns.at(-1))}Rewrite: ${oneLine(question)}` }];
}

/** Reads `2 3: The answer.` A reply that declines has no sections. */
export function readReply<T>(reply: string, sections: T[]): { cited: T[]; text: string } {
  const [, numbers = "", text = ""] = reply.match(/^([\d ]+):(.*)/s) ?? [];
  const cited = numbers.split(" ").flatMap((number) => sections[Number(number) - 1] ?? []);
  return { cited: [...new Set(cited)], text: text.trim() };
}
