/** Answers with the taught writer, whose choice of section may overrule the judge's. */

import { type Evidence, MAX_QUESTION_LENGTH, type Reply } from "../../shared/api";
import { isSameSection, type ResolvedJob } from "../job";
import { wording } from "../reply";
import type { TracedEngine } from "../traced-engine";
import { draft, type TaughtDraft } from "./draft";

const SECTIONS = 3;
const NEAREST = 2;
/** The judge's confidence below which the writer is not asked, and above which it is not heeded. */
export const LEAST_CONFIDENCE = 0.1;
const SURE_CONFIDENCE = 0.9;
/** How sure the writer must be to answer where the judge did not, to pick another, or to decline. */
const [TO_ANSWER, TO_PICK, TO_DECLINE] = [0.6, 0.6, 0.9];

export async function answer(model: TracedEngine, job: ResolvedJob): Promise<Reply> {
  const { question, quote, earlier } = job;
  const answered = quote.status === "answered";
  // A card wins over any page, so it has no rivals.
  const card = answered && quote.evidence[0]?.card;
  const parts = card ? undefined : job.parts;
  const found = [...(parts ?? []).flatMap((each) => each.evidence[0] ?? []), ...quote.evidence];
  if (found[0]?.lang !== quote.lang) return quote;
  const evidence = distinct(card ? found.slice(0, 1) : found, quote.lang);
  if (!answered && !parts && quote.confidence < LEAST_CONFIDENCE) return quote;

  const first = await draft(model, evidence, question, earlier.at(-1));
  const [picked] = first.cited;
  if (!picked) {
    const overruled = first.sureness >= TO_DECLINE && quote.confidence < SURE_CONFIDENCE;
    return answered && overruled && !parts && !card ? notSure(quote, job.owner.contact) : quote;
  }
  if (first.sureness < (answered || parts ? 0 : TO_ANSWER)) return quote;
  if (!isShown(picked, quote) && answered && first.sureness < TO_PICK) return quote;
  const shown = showing(picked, quote);
  const written = first.sentences ? first : await draftAgain(model, job, first, evidence);
  if (!written.sentences || !written.cited.some((each) => isShown(each, shown))) return shown;

  const more = written.cited.filter((each) => !isShown(each, shown)).map(sourceOf);
  const { sentences } = written;
  const text = sentences.map((sentence) => sentence.text).join("");
  const sources = [...shown.sources, ...more];
  return { ...shown, tier: "device", text, sentences, quote: shown.text, sources };
}

/** A rejected draft says what an answer might look like, which is worth one more search. */
async function draftAgain(
  model: TracedEngine,
  job: ResolvedJob,
  rejected: TaughtDraft,
  read: Evidence[],
) {
  const { question, earlier } = job;
  const rewritten = `${question} ${rejected.text}`.slice(0, MAX_QUESTION_LENGTH);
  const found = await job.ask({ question, history: [], rewritten }, model.signal);
  const { cited } = rejected;
  const evidence = distinct([...cited, ...found.evidence], job.quote.lang).slice(
    0,
    Math.max(2, cited.length),
  );
  // Decoding is greedy, so the same sections in the same order would bring the same draft.
  const same = evidence.map(({ url }) => url).join() === read.map(({ url }) => url).join();
  return same ? rejected : draft(model, evidence, question, earlier.at(-1));
}

/** The first different sections that are in the visitor's language, which the model reads. */
function distinct(evidence: Evidence[], lang: string): Evidence[] {
  const byText = new Map<string, Evidence>();
  for (const each of evidence) {
    if (each.lang === lang && !byText.has(each.quote.text)) byText.set(each.quote.text, each);
  }
  return [...byText.values()].slice(0, SECTIONS);
}

const sourceOf = ({ url, title, section, text }: Evidence) => ({ url, title, section, text });

function isShown(evidence: Evidence, reply: Reply): boolean {
  const best = evidence.sentences.reduce((a, b) => (b.score > a.score ? b : a));
  const linked = reply.sources.some((source) => isSameSection(source, evidence));
  return linked && reply.text.includes(best.text.replace(/^• /, "").slice(0, 100));
}

/** The reply with this section as its quote. The one that it replaces stays in reach. */
function showing(picked: Evidence, reply: Reply): Reply {
  if (isShown(picked, reply)) return reply;
  const { text, blocks } = picked.quote;
  const others = reply.evidence.filter(({ quote }) => quote.text !== text);
  const nearest = others.slice(0, NEAREST).map(({ quote }) => quote);
  return {
    ...reply,
    status: "answered",
    text,
    blocks,
    sources: [sourceOf(picked)],
    nearest,
    contact: "",
  };
}

function notSure(reply: Reply, contact: string): Reply {
  const nearest = reply.evidence.map(({ quote }) => quote);
  return {
    ...reply,
    status: "not_found",
    text: wording("not_found", reply.lang, contact),
    blocks: [],
    sources: [],
    nearest,
    contact,
  };
}
