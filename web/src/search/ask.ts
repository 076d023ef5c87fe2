/** What `/ask` would reply, with only vectors and a language tag sent to the server. */

import type { Api, AskRequest, Reply, SiteConfig } from "../api";
import type { Encoders } from "./encoders";
import { Inquiry } from "./inquiry";
import { readQuery } from "./query";
import { answered, notFound } from "./replies";
import type { Candidates } from "./types";

export { Encoders } from "./encoders";

const FORM_AMONG = 4;

export async function askOnDevice(
  api: Api,
  encoders: Encoders,
  { languages, contact }: SiteConfig,
  request: AskRequest,
  signal: AbortSignal,
): Promise<Reply> {
  const { profile, threshold, embedder } = encoders.models;
  const query = readQuery(request, languages);
  const vectors: number[][] = [];
  for (const text of [query.question, query.inFull].filter(Boolean)) {
    vectors.push([...(await encoders.embed(text, "query", signal))]);
  }
  const found = await api.post<Candidates>(
    "candidates",
    { profile, vectors, lang: query.lang, counted: request.counted },
    signal,
  );

  const inquiry = new Inquiry(query, found, encoders, signal);
  let finding = await inquiry.find(query.leans);
  if (finding.confidence < threshold && query.inFull && !query.leans) {
    const inContext = await inquiry.find(true);
    if (inContext.confidence >= threshold) finding = inContext;
  }
  const { passages, verdict, confidence, followUp } = finding;
  const reply =
    verdict && confidence >= threshold
      ? answered(passages, verdict, query.lang)
      : notFound(passages, confidence, query.lang, contact);
  const vector = {
    embedding: profile,
    values: vectors[0] ?? [],
    recall_above: embedder.calibration.alike,
  };
  return {
    ...reply,
    evidence: request.evidence ? reply.evidence : [],
    follow_up: followUp,
    form: passages.slice(0, FORM_AMONG).find(({ form }) => form)?.form ?? null,
    vector: request.vector ? vector : null,
  };
}
