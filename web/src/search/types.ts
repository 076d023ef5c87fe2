/** The server's side of search on the device: /search-models and /candidates. */

import type { ModelFile } from "../api";

/** search/calibration.toml explains these. */
export interface Calibration {
  vectors: number;
  order: Record<"passage" | "fused" | "value", number>;
  read: number;
  floor: number;
  unit: number;
  unrelated: number;
  related: number;
  alike: number;
  select: Record<"passage" | "fused" | "passage_coverage" | "coverage" | "value", number>;
  gate: Record<
    | "sentence"
    | "passage"
    | "background"
    | "coverage"
    | "length"
    | "no_value"
    | "offset"
    | "crowding",
    number
  >;
}

export interface EncoderProfile {
  files: ModelFile[];
  max_tokens: number;
  calibration: Calibration;
}

export interface SearchModels {
  /** Names the embedder's weights. Vectors can be compared only within one profile. */
  profile: string;
  threshold: number;
  embedder: EncoderProfile & {
    query_prefix: string;
    passage_prefix: string;
    multilingual: boolean;
    /** Texts with the vectors that the server computed for them. */
    references: { text: string; vector: number[] }[];
  };
  reranker: EncoderProfile | null;
}

export interface Line {
  text: string;
  kind: "heading" | "paragraph" | "list" | "table" | "code";
  /** Sentences of one paragraph, list or table share a number. */
  block: number;
}

export interface Candidate {
  url: string;
  title: string;
  section: string;
  /** The title and the headings above the text. */
  context: string;
  lang: string;
  lines: Line[];
  /** Set if it describes an authorised form. */
  form?: number | null;
  /** Its cosine with each vector that was sent. */
  similarities: number[];
}

export interface Statistics {
  passages: number;
  mean_length: number;
  weights: Record<string, number>;
}

export interface Candidates {
  candidates: Candidate[];
  languages: Record<string, Statistics>;
}

export const textOf = (lines: Line[]) => lines.map((line) => line.text).join("");
