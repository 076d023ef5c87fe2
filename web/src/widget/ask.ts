/** Answers one question: gets the site's quote, then has a model write from it. */

import type { SearchWording, WritingJob } from "../answers/job";
import type { SiteSearch } from "../answers/search";
import { importOrFail } from "../models/errors";
import {
  type Api,
  type AskRequest,
  MAX_QUESTION_LENGTH,
  type Reply,
  type Source,
  type Turn,
} from "../shared/api";
import type { AnswerModel } from "./answer-model";
import type { FormAssistant } from "./forms/assistant";
import { webUrl } from "./links";
import type { MemorySettings } from "./memory-settings";
import { type Reference, readReference } from "./reference";
import type { EventReporter } from "./reporting";

export interface PanelServices {
  api: Api;
  search: SiteSearch;
  forms: FormAssistant;
  events: EventReporter;
  model: AnswerModel;
  memory: MemorySettings;
  /** What a source's relative address is relative to. */
  origin: string;
}

export type Question = Pick<AskRequest, "question" | "lang" | "page_lang"> & {
  history: Turn[];
  /** Whether it is part of the visitor's own conversation, and so of the memory. */
  remembered: boolean;
};

export interface AskListener {
  signal: AbortSignal;
  /** Called at once, before any model writes. */
  onQuote(quote: Reply): void;
  onWriting(): void;
  onReference(reference: Reference): void;
}

/** Once there is a quote this never rejects: a stopped or failed draft leaves the quote. */
export async function ask(
  { api, search, model, memory, origin }: PanelServices,
  { remembered, ...request }: Question,
  { signal, onQuote, onWriting, onReference }: AskListener,
): Promise<Reply> {
  const { question, history } = request;
  const readsLinks = question.includes("://") && (await model.configured())?.references;
  const linked = readsLinks && (await readReference(api, question, request.page_lang, signal));
  if (linked) {
    onReference(linked.reference);
    // The outside page's title only steers the search of the site's own content.
    const rewritten = `${linked.rest} ${linked.reference.title}`
      .trim()
      .slice(0, MAX_QUESTION_LENGTH);
    Object.assign(request, rewritten && { question: linked.rest || rewritten, rewritten });
  }
  const [evidence, vector] = [model.enabled && !linked, remembered && memory.wanted];
  if (evidence) model.recheck();
  const quote = withAbsoluteUrls(
    await search.ask({ ...request, evidence, vector }, signal),
    origin,
  );
  model.setLanguage(quote.lang);
  onQuote(quote);

  // A failed extra search counts as "not found", so that it does not end the model's session.
  const askAgain = (wording: SearchWording, signal: AbortSignal): Promise<Reply> =>
    search.ask({ ...wording, lang: quote.lang, evidence, counted: false }, signal).then(
      (reply) => withAbsoluteUrls(reply, origin),
      () => ({ ...quote, status: "not_found", sources: [], evidence: [] }),
    );
  const written =
    evidence &&
    (await model.run(signal, async ({ engine, writer, config }, signal) => {
      const { hasWork, write } = await importOrFail(import("../answers/write"));
      const recalled = await memory.recall(quote, history);
      const job: WritingJob = { question, history, recalled, quote, owner: config, ask: askAgain };
      if (!hasWork(writer, job)) return quote;
      onWriting();
      return write(await engine, job, signal);
    }));
  const reply = written || quote;
  if (quote.vector && reply.sources.length > 0 && !signal.aborted) {
    memory.remember({ question, answer: reply.text }, quote);
  }
  return { ...reply, evidence: [], vector: null };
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
    evidence: reply.evidence.map((each) => ({ ...resolve(each), quote: resolve(each.quote) })),
  };
}
