/** Answers with a general chat model, from the sentences that search chose. */

import { type Evidence, MAX_QUESTION_LENGTH, type Reply, type Source } from "../../shared/api";
import { chooseEvidence, narrowed } from "../evidence";
import { isSameSection, type ResolvedJob } from "../job";
import type { TracedEngine } from "../traced-engine";
import { draft } from "./draft";

const SURE_CONFIDENCE = 0.75;
/** How many sentences beyond the quoted ones a model that may paraphrase is given. */
const MORE_TO_COMBINE = 8;

export async function answer(model: TracedEngine, job: ResolvedJob): Promise<Reply> {
  const { question, quote, parts } = job;
  const [{ lang }, earlier] = [quote, job.earlier.map((turn) => turn.question)];
  const replies = [...(parts ?? [quote])];
  // No model writes about what the site does not cover.
  if (!parts && quote.status !== "answered") return quote;

  const shown = quote.status === "answered" ? quote : (replies[0] ?? quote);
  // The verifier reads only English.
  const paraphrase =
    Boolean(model.engine.verify) &&
    [quote, ...replies.flatMap((reply) => reply.evidence)].every((each) => each.lang === "en");
  const attempt = (evidence: Evidence[]) => {
    const request = {
      question,
      earlier,
      lang,
      paraphrase,
      evidence: usable(evidence, model, lang),
    };
    const anchors = paraphrase ? [] : anchorsIn(evidence);
    const requirements = parts ? { parts: parts.length } : { anchors };
    return draft(model, job.owner, request, { ...requirements, quote: shown.text });
  };
  const evidence = chooseEvidence(replies, paraphrase ? MORE_TO_COMBINE : parts ? 1 : 0);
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
  return {
    ...shown,
    tier,
    text,
    sentences,
    quote: shown.text,
    sources: [...shown.sources, ...more],
  };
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

/** The whole passage where a reply has it, and otherwise the sentences that were used. */
function sourceOf({ url, title, section, sentences }: Evidence, replies: Reply[]): Source {
  const whole = replies.flatMap((reply) => reply.sources).find((source) => source.url === url);
  return whole ?? { url, title, section, text: sentences.map(({ text }) => text).join("\n") };
}
