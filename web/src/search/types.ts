/** Search that runs on the visitor's device, as its callers see it. `index.ts` starts it. */

import type { AskRequest, Reply } from "../api";
import type { LoadProgress } from "../engines/engine";

export type Backend = "webgpu" | "wasm";

/** Why a GPU was given up: its vectors were wrong, it could not run the models, or it was lost. */
export type Fallback = "mismatch" | "failed" | "gpu-lost";

/** A download that the visitor can be asked about. Making the offer fetches no model. */
export interface Offer<T> {
  /** The models' size in bytes. */
  readonly size: number;
  /** Whether they are in the browser's storage already. */
  readonly stored: boolean;
  /** Rejects with the signal's reason when aborted, and otherwise with an `EngineError`. */
  start(options: StartOptions): Promise<T>;
}

export interface StartOptions {
  signal: AbortSignal;
  onProgress?: (progress: LoadProgress) => void;
  /** Called when the work moves from the GPU to wasm, at the start or later. It carries on. */
  onFallback?: (reason: Fallback) => void;
  /** By default WebGPU on a physical GPU, and otherwise wasm. */
  backend?: Backend;
}

/** Calls reject with the signal's reason when aborted, and can then be made again. */
export interface Embedder {
  /** Names the weights. Vectors can be compared only within one profile. */
  readonly profile: string;
  readonly backend: Backend;
  /** A unit vector. A question's is remembered for a while, so asking again costs nothing. */
  embed(text: string, as: "query" | "passage", signal: AbortSignal): Promise<Float32Array>;
  /** Frees the GPU after another engine has lost it. Later calls run on wasm. */
  leaveGpu(): void;
  close(): void;
}

export interface DeviceSearch extends Embedder {
  /**
   * What `/ask` would reply, with only vectors sent. An `ApiError` of status 409 means that the
   * site has changed its embedding model: close this search and make a new offer.
   */
  ask(request: AskRequest, signal: AbortSignal): Promise<Reply>;
}
