/** The messages between the page and the encoders' worker. */

import type { VerifierClaim as Claim, Verdict } from "../../shared/api";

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

export type { Claim, Verdict };

export type EncoderName = "embedder" | "judge" | "verifier";

export type EncoderCall =
  | { type: "load"; backend: Backend; models: Partial<Record<EncoderName, EncoderFiles>> }
  | { type: "embed"; prefix: string; text: string; maxTokens: number }
  | ({ type: "judge"; frame: number[] } & JudgeCall)
  | ({ type: "verify"; frame: number[] } & Claim);

/** The result of the call in progress, or notice that the worker lost its GPU. */
export type EncoderReply = { values: Float32Array } | { error: string } | { lost: string };
