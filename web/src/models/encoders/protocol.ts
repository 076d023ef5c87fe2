/** What the page and the encoders' worker say to each other. */

export type Backend = "webgpu" | "wasm";

export interface EncoderFiles {
  model: Blob;
  tokenizer: Blob;
  config: Blob;
}

/** `parts` are those of one passage, or none for the message alone. */
export interface JudgeCall {
  message: string;
  earlier: string;
  parts: string[];
}

export type Call =
  | { type: "load"; backend: Backend; embedder: EncoderFiles; judge?: EncoderFiles }
  | { type: "embed"; prefix: string; text: string; maxTokens: number }
  | ({ type: "judge"; frame: number[] } & JudgeCall);

/** The outcome of the call in progress, or word that the worker's GPU is gone. */
export type Outcome = { values: Float32Array } | { error: string } | { lost: string };
