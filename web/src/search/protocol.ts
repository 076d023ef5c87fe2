/** What the page and the encoders' worker say to each other. */

export type Backend = "webgpu" | "wasm";

export interface EncoderFiles {
  model: Blob;
  tokenizer: Blob;
  config: Blob;
  maxTokens: number;
}

export type Call =
  | { type: "load"; backend: Backend; embedder: EncoderFiles; reranker?: EncoderFiles }
  | { type: "embed"; prefix: string; text: string }
  | { type: "rerank"; question: string; text: string };

/** The outcome of the call in progress, or word that the worker's GPU is gone. */
export type Outcome = { values: Float32Array } | { error: string } | { lost: string };
