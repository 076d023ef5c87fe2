/** The messages between the page and the encoders' worker. */

export type Backend = "webgpu" | "wasm";

export interface EncoderFiles {
  model: Blob;
  tokenizer: Blob;
  config: Blob;
}

/** Picks one model's files out of blobs that are keyed by their addresses. */
export function encoderFiles(urls: string[], blobs: Map<string, Blob | undefined>): EncoderFiles {
  const blob = (name: string) =>
    blobs.get(urls.find((url) => url.endsWith(`/${name}`)) ?? "") ?? new Blob();
  return {
    model: blob("model.onnx"),
    tokenizer: blob("tokenizer.json"),
    config: blob("tokenizer_config.json"),
  };
}

/** `parts` are those of one passage, or none for the message alone. */
export interface JudgeCall {
  message: string;
  earlier: string;
  parts: string[];
}

/** One sentence of an answer. */
export interface Claim {
  text: string;
  /** The question, and then the answer's sentence before this one, if any. */
  context: string;
  /** Headings, which start with `HEADING`, and sentences. */
  evidence: string[];
}

export interface Verdict {
  /** The logit that the claim is supported. */
  score: number;
  /** For each part of the evidence, the logit that the claim rests on it. */
  marks: number[];
}

export type EncoderName = "embedder" | "judge" | "verifier";

export type EncoderCall =
  | { type: "load"; backend: Backend; models: Partial<Record<EncoderName, EncoderFiles>> }
  | { type: "embed"; prefix: string; text: string; maxTokens: number }
  | ({ type: "judge"; frame: number[] } & JudgeCall)
  | ({ type: "verify"; frame: number[] } & Claim);

/** The result of the call in progress, or notice that the worker lost its GPU. */
export type EncoderReply = { values: Float32Array } | { error: string } | { lost: string };
