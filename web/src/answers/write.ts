/** Turns a quote and its evidence into a written answer, or keeps the quote. */

import type { Reply, SiteConfig, Turn, Writer } from "../api";
import type { Engine } from "../engines/engine";

export interface Job {
  question: string;
  history: Turn[];
  /** The closest exchange of an earlier conversation. It is context, and never evidence. */
  recalled?: Turn;
  quote: Reply;
  config: Pick<SiteConfig, "role" | "instructions">;
  /** Ask the site again, for evidence too, with a second wording beside the question. */
  search(rewritten: string, signal: AbortSignal): Promise<Reply>;
}

/** Whether the model has anything to do. A follow-up that was refused may yet be reworded. */
export function hasWork(writer: Writer, { quote: reply }: Job): boolean {
  const speaks = writer.languages.length === 0 || writer.languages.includes(reply.lang);
  return reply.status === "answered" && reply.evidence.length > 0 && speaks;
}

export async function write(engine: Engine, job: Job, signal: AbortSignal): Promise<Reply> {
  const evidence = job.quote.evidence.flatMap((e) => e.sentences.map((s) => s.text)).slice(0, 2);
  const content = `${evidence.join(" ")}\n\nAnswer in one sentence: ${job.question}`;
  const draft = await engine.generate(
    { messages: [{ role: "user", content }], maxTokens: 60 },
    signal,
  );
  return draft.finish === "length" ? job.quote : { ...job.quote, tier: "device", text: draft.text };
}
