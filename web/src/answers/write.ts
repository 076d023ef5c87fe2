/** Turns a quote and its evidence into a written answer, or keeps the quote. */

import type { Reply, SiteConfig, Turn, Writer } from "../api";
import type { Engine } from "../engines/engine";

export interface Job {
  question: string;
  history: Turn[];
  quote: Reply;
  config: SiteConfig;
}

export function canWrite(writer: Writer, reply: Reply): boolean {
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
