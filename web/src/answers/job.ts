/** What a model is asked to answer, and the searches that prepare it. */

import type { AskRequest, Reply, SiteConfig, Source, Turn } from "../shared/api";
import { rewrite } from "./rewrite";
import { choicesIn, questionsIn } from "./subquestions";
import type { TracedEngine } from "./traced-engine";

export type SearchWording = Pick<AskRequest, "question" | "history" | "rewritten">;

export interface WritingJob {
  question: string;
  history: Turn[];
  /** The closest exchange of an earlier conversation. It is context, and never evidence. */
  recalled?: Turn;
  /** The site's reply to the question as it was asked. */
  quote: Reply;
  owner: Pick<SiteConfig, "role" | "instructions" | "contact">;
  /** Ask the site again, for evidence too. */
  ask(search: SearchWording, signal: AbortSignal): Promise<Reply>;
}

/** `question` is as the writer will get it, and `quote` is the site's reply to that. */
export interface ResolvedJob extends Pick<WritingJob, "question" | "quote" | "owner" | "ask"> {
  /** The exchanges that the question may need, oldest first. */
  earlier: Turn[];
  /** The replies to the question's parts, if it has several and the site covers them all. */
  parts?: Reply[];
}

export async function resolve(model: TracedEngine, job: WritingJob): Promise<ResolvedJob> {
  const resolved = await resolveFollowUp(model, job);
  return { ...job, ...resolved, parts: await askParts(job, resolved.question, model.signal) };
}

async function resolveFollowUp(
  model: TracedEngine,
  { question, history, recalled, quote, ask }: WritingJob,
) {
  const reference = recalled ? [recalled] : [];
  if (!quote.follow_up) return { question, earlier: reference, quote };
  const rewritten = await rewrite(model, question, quote.lang, history, recalled);
  if (rewritten) {
    const reply = await ask({ question, history, rewritten }, model.signal);
    if (reply.sources.length) return { question: rewritten, earlier: [], quote: reply };
  }
  return { question, earlier: [...reference, ...history.slice(-1)], quote };
}

export function partsOf(question: string, lang: string): string[] {
  const choices = choicesIn(question, lang);
  return choices.length ? choices : questionsIn(question, lang);
}

async function askParts({ ask, quote }: WritingJob, question: string, signal: AbortSignal) {
  const parts = partsOf(question, quote.lang);
  if (parts.length < 2) return undefined;
  const follows = choicesIn(question, quote.lang).length === 0;
  const replies: Reply[] = [];
  for (const [i, part] of parts.entries()) {
    const history = parts.slice(0, follows ? i : 0).map((question) => ({ question, answer: "" }));
    const reply = await ask({ question: part, history }, signal);
    if (reply.sources.length === 0) return undefined;
    replies.push(reply);
  }
  return replies;
}

type Place = Pick<Source, "url" | "section">;

/** Two links to one section differ if they point at different sentences in it. */
export function isSameSection(a: Place, b: Place): boolean {
  return a.section === b.section && a.url.split("#")[0] === b.url.split("#")[0];
}
