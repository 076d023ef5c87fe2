/** The messages between the page and the encoders' worker. */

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

export type EncoderCall =
  | { type: "load"; backend: Backend; embedder: EncoderFiles; judge?: EncoderFiles }
  | { type: "embed"; prefix: string; text: string; maxTokens: number }
  | ({ type: "judge"; frame: number[] } & JudgeCall);

/** The result of the call in progress, or notice that the worker lost its GPU. */
export type EncoderReply = { values: Float32Array } | { error: string } | { lost: string };
