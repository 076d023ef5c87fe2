/** The interface that every chat model engine implements. */

import type { Writer } from "../../shared/api";
import type { Claim, Verdict } from "../encoders/protocol";

export type Device = "gpu" | "cpu";

export interface ChatMessage {
  role: "system" | "user" | "assistant";
  content: string;
}

export interface Prompt {
  messages: ChatMessage[];
  maxTokens: number;
  /** A JSON Schema that the output must satisfy. */
  schema?: object;
  /** A grammar in GBNF. An engine that takes grammars follows it in place of `schema`. */
  grammar?: string;
  /** Asks for `confidence`, which only the engines for GGUF give. */
  scored?: boolean;
}

export interface Generation {
  text: string;
  /** Why the model stopped, and its counters, only where the engine itself reports them. */
  finish?: "stop" | "length";
  promptTokens?: number;
  outputTokens?: number;
  /** The probability that the model gave to `text`, before any constraint. */
  confidence?: number;
  /** The same for its first token alone. */
  firstConfidence?: number;
}

/** Takes each piece of a reply as it is written. */
export type OnText = (piece: string) => void;

/** A loaded model. It decodes greedily where it can, and calls run one after another. */
export interface Engine {
  readonly writer: Writer;
  /** Set when the model is not on the visitor's device. */
  readonly tier?: "cloud";
  /** Why Tabside's own engine is not running this model, if wllama took its place on the GPU. */
  readonly fallback?: string;
  /**
   * Rejects with the signal's reason when aborted, and can then be called again. Only the engines
   * for GGUF call `onText`.
   */
  generate(prompt: Prompt, signal: AbortSignal, onText?: OnText): Promise<Generation>;
  /** How much of the context these messages fill, chat template included. */
  countTokens(messages: ChatMessage[]): Promise<number>;
  /** Present if the writer has a verifier. */
  verify?(claim: Claim, signal: AbortSignal): Promise<Verdict>;
  close(): Promise<void>;
}

export interface LoadProgress {
  stage: "downloading" | "starting";
  loaded: number;
  total: number;
}

/** A cautious estimate, for an engine whose tokenizer cannot be called. */
const BYTES_PER_TOKEN = 3;

export const estimateTokens = async (messages: ChatMessage[]): Promise<number> =>
  Math.ceil(new Blob(messages.map(({ content }) => content)).size / BYTES_PER_TOKEN);
