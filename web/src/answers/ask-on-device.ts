/** Builds the reply of `/ask` in the browser. The visitor's words are never sent. */

import type { Encoders } from "../models/encoders/encoders";
import type { Api, AskRequest, Reply, SiteConfig } from "../shared/api";

import { judge } from "./judge";
import { evidence, reply } from "./reply";
import { retrieve } from "./retrieve";
import { understand } from "./understand";

export { Encoders } from "../models/encoders/encoders";

export async function askOnDevice(
  api: Pick<Api, "post">,
  encoders: Pick<Encoders, "models" | "embed" | "judge">,
  { languages, contact }: Pick<SiteConfig, "languages" | "contact">,
  request: AskRequest,
  signal: AbortSignal,
): Promise<Reply> {
  const { profile, threshold, embedder } = encoders.models;
  const model = encoders.judge(signal);
  const query = await understand(request, model, languages);
  const vectors: number[][] = [];
  for (const text of query.wordings)
    vectors.push([...(await encoders.embed(text, "query", signal))]);
  const { counted, page, prefix } = request;
  const found = await api.post(
    "candidates",
    { profile, vectors, lang: query.lang, counted, page, prefix },
    signal,
  );
  const ranking = await judge(query, retrieve(query, found), model);
  const made = reply(query, ranking, threshold, contact);
  const vector = { embedding: profile, values: vectors[0] ?? [], recall_above: embedder.alike };
  return {
    ...made,
    evidence: request.evidence && made.intent === "question" ? evidence(ranking) : [],
    vector: request.vector ? vector : null,
  };
}
