/** What /search-models says of the encoders that run in the browser. */

import type { ModelFile } from "../../shared/api";

/** Fitted weights that turn the evidence on a passage into the log-odds that it answers. */
export type Calibration = Record<
  "score" | "keywords" | "meaning" | "coverage" | "length" | "offset",
  number
>;

export interface SearchModels {
  /** Names the embedder's weights. Vectors can be compared only within one profile. */
  profile: string;
  threshold: number;
  embedder: {
    files: ModelFile[];
    max_tokens: number;
    query_prefix: string;
    passage_prefix: string;
    /** The cosine above which two questions mean the same. */
    alike: number;
    /** Texts with the vectors that the server computed for them. */
    references: { text: string; vector: number[] }[];
  };
  judge: {
    files: ModelFile[];
    /** The special tokens: one before a pair of texts, some between them, and one after. */
    frame: number[];
    calibration: Calibration;
  } | null;
}
