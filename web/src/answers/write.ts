/** Writes an answer from a quote's evidence, or returns the quote unchanged. */

import type { Engine } from "../models/engines/engine";
import {
  type AskRequest,
  type Evidence,
  MAX_QUESTION_LENGTH,
  type Reply,
  type Source,
  type Turn,
  type Writer,
} from "../shared/api";
import { draft } from "./draft";
import { chooseEvidence, narrowed } from "./evidence";
import { draftPrompt, type OwnerInstructions } from "./prompts";
import { rewrite } from "./rewrite";
import { choicesIn, questionsIn } from "./subquestions";
import { TracedEngine } from "./traced-engine";

const SURE_CONFIDENCE = 0.75;

export type SearchWording = Pick<AskRequest, "question" | "history" | "rewritten">;

export interface WritingJob {
  question: string;
  history: Turn[];
  /** The closest exchange of an earlier conversation. It is context, and never evidence. */
  recalled?: Turn;
  /** The site's reply to the question as it was asked. */
  quote: Reply;
  owner: OwnerInstructions;
  /** Ask the site again, for evidence too. */
  ask(search: SearchWording, signal: AbortSignal): Promise<Reply>;
}

/** Whether the model has anything to do. A refused question may yet be reworded or split. */
export function hasWork(writer: Writer, { question, quote }: WritingJob): boolean {
  const speaks = writer.languages.length === 0 || writer.languages.includes(quote.lang);
  const mayFindMore = quote.follow_up || partsOf(question, quote.lang).length > 1;
  return speaks && quote.intent === "question" && (quote.status === "answered" || mayFindMore);
}

export async function write(engine: Engine, job: WritingJob, signal: AbortSignal): Promise<Reply> {
  const model = new TracedEngine(engine, signal);
  return { ...(await answer(model, job)), trace: model.trace };
}

export async function warmUp(
  engine: Engine,
  owner: OwnerInstructions,
  signal: AbortSignal,
): Promise<void> {
  const messages = draftPrompt(owner, { question: "", lang: "en", earlier: [], evidence: [] });
  await engine.generate({ messages, maxTokens: 2 }, signal);
}

async function answer(model: TracedEngine, job: WritingJob): Promise<Reply> {
  const { lang } = job.quote;
  const { question, earlier, quote } = await resolveFollowUp(model, job);
  const parts = await askParts(job, question, model.signal);
  const replies = [...(parts ?? [quote])];
  // No model writes about what the site does not cover.
  if (!parts && quote.status !== "answered") return quote;

  const shown = quote.status === "answered" ? quote : (replies[0] ?? quote);
  const attempt = (evidence: Evidence[]) => {
    const request = { question, earlier, lang, evidence: usable(evidence, model, lang) };
    const requirements = parts ? { parts: parts.length } : { anchors: anchorsIn(evidence) };
    return draft(model, job.owner, request, { ...requirements, quote: shown.text });
  };
  const evidence = chooseEvidence(replies, parts ? 1 : 0);
  let written = await attempt(evidence);
  if (!written.cited) {
    // A rejected draft says what an answer might look like, which is worth one more search.
    const rewritten = `${question} ${written.text}`.trim().slice(0, MAX_QUESTION_LENGTH);
    const found = await job.ask({ question, history: [], rewritten }, model.signal);
    // That search tends to confirm the model's guess, so it cannot overrule a confident quote.
    if (parts || quote.confidence < SURE_CONFIDENCE) replies.push(found);
    const fresh = parts ? chooseEvidence(replies, 0) : narrowed(chooseEvidence(replies, 0));
    // Decoding is greedy, so the same prompt would bring the same draft.
    if (JSON.stringify(fresh) !== JSON.stringify(evidence)) written = await attempt(fresh);
  }
  if (!written.cited) return quote;
  const cited = written.cited.map((passage) => sourceOf(passage, replies));
  const more = cited.filter((each) => !shown.sources.some((source) => isSameSection(source, each)));
  const tier = model.engine.tier ?? "device";
  const { text, sentences } = written;
  return { ...shown, tier, text, sentences, sources: [...shown.sources, ...more] };
}

/** The question as the writer will get it, and the site's reply to that. */
async function resolveFollowUp(
  model: TracedEngine,
  { question, history, recalled, quote, ask }: WritingJob,
) {
  const reference = recalled ? [recalled.question] : [];
  if (!quote.follow_up) return { question, earlier: reference, quote };
  const rewritten = await rewrite(model, question, quote.lang, history, recalled);
  if (rewritten) {
    const reply = await ask({ question, history, rewritten }, model.signal);
    if (reply.sources.length) return { question: rewritten, earlier: [], quote: reply };
  }
  const recent = history.slice(-1).map((turn) => turn.question);
  return { question, earlier: [...reference, ...recent], quote };
}

function partsOf(question: string, lang: string): string[] {
  const choices = choicesIn(question, lang);
  return choices.length ? choices : questionsIn(question, lang);
}

/** The replies to a question's parts, if it has several and the site covers them all. */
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

function anchorsIn(evidence: Evidence[]): string[] {
  return narrowed(evidence).flatMap(({ sentences }) => {
    const texts = sentences.map(({ text }) => text);
    return texts.some((text) => text.startsWith("•")) ? texts.join("\n") : texts;
  });
}

/** Code cannot check the wording of a translation, so only a model that reviews may make one. */
function usable(evidence: Evidence[], { engine }: TracedEngine, lang: string): Evidence[] {
  return evidence.filter((passage) => engine.writer.review || passage.lang === lang);
}

/** Two links to one section differ if they point at different sentences in it. */
function isSameSection(a: Source, b: Source): boolean {
  return a.section === b.section && a.url.split("#")[0] === b.url.split("#")[0];
}

/** The whole passage where a reply has it, and otherwise the sentences that were used. */
function sourceOf({ url, title, section, sentences }: Evidence, replies: Reply[]): Source {
  const whole = replies.flatMap((reply) => reply.sources).find((source) => source.url === url);
  return whole ?? { url, title, section, text: sentences.map(({ text }) => text).join("\n") };
}
