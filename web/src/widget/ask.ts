/** One question, from the site's quote to the final reply. No DOM. */

import type { Api, AskRequest, Reply, Source, Turn } from "../api";
import { importOrFail } from "../engines/faults";
import { webUrl } from "./links";
import type { Model } from "./model";

export interface Services {
  api: Api;
  model: Model;
  /** What a source's relative address is relative to. */
  origin: string;
}

export type Question = Omit<AskRequest, "evidence"> & { history: Turn[] };

export interface Progress {
  signal: AbortSignal;
  /** Called at once, before any model is involved. */
  onQuote(quote: Reply): void;
  onWriting(): void;
}

/** Once there is a quote this never rejects: a stopped or failed draft leaves the quote. */
export async function ask(
  { api, model, origin }: Services,
  request: Question,
  { signal, onQuote, onWriting }: Progress,
): Promise<Reply> {
  const evidence = model.wanted;
  const quote = withAbsoluteUrls(await api.ask({ ...request, evidence }, signal), origin);
  model.setLanguage(quote.lang);
  onQuote(quote);
  if (!evidence) return quote;

  const written = await model.run(signal, async (session, signal) => {
    const { hasWork, write } = await importOrFail(import("../answers/write"));
    const { question, history } = request;
    const search = async (rewritten: string, signal: AbortSignal) =>
      withAbsoluteUrls(await api.ask({ ...request, rewritten, evidence }, signal), origin);
    const job = { question, history, quote, config: session.config, search };
    if (!hasWork(session.writer, job)) return quote;
    onWriting();
    return write(await session.engine, job, signal);
  });
  return written ?? quote;
}

function withAbsoluteUrls(reply: Reply, origin: string): Reply {
  const resolve = <T extends Pick<Source, "url">>(item: T): T => ({
    ...item,
    url: webUrl(item.url, origin) ?? item.url,
  });
  return {
    ...reply,
    sources: reply.sources.map(resolve),
    nearest: reply.nearest.map(resolve),
    evidence: reply.evidence.map(resolve),
  };
}
