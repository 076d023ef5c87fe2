/** Runs the embedder and the judge on the GPU if its vectors are right, or else on wasm. */

import { untilAborted } from "../../shared/abort";
import type { ModelFile, SearchModels } from "../../shared/api";
import { dot } from "../../shared/vectors";
import { fetchFiles } from "../cache/download";
import { EngineError } from "../errors";
import type { LoadOptions } from "../session";
import { Judge } from "./judge";
import { type Backend, type EncoderCall, type EncoderFiles, encoderFiles } from "./protocol";
import { EncoderWorker } from "./worker-client";

const LEAST_COSINE = 0.999;
const CACHE_SIZE = 500;

/** Why the GPU was given up: its vectors were wrong, it could not run the models, or it was lost. */
export type FallbackReason = "mismatch" | "failed" | "gpu-lost";

/** Aborting `signal` closes the models. */
export interface EncoderOptions extends LoadOptions {
  backend: Backend;
  /** Called when the work moves from the GPU to wasm, at the start or later. It carries on. */
  onFallback(reason: FallbackReason): void;
}

export class Encoders {
  #backend: Backend;
  #worker: Promise<EncoderWorker>;
  readonly #results = new Map<string, Float32Array>();

  private constructor(
    readonly models: SearchModels,
    private readonly blobs: Map<string, Blob | undefined>,
    private readonly options: EncoderOptions,
  ) {
    this.#backend = options.backend;
    this.#worker = this.#start();
  }

  /** Rejects with the signal's reason when aborted, and otherwise with an `EngineError`. */
  static async load(models: SearchModels, options: EncoderOptions): Promise<Encoders> {
    const { signal, onProgress } = options;
    const files = [...models.embedder.files, ...(models.judge?.files ?? [])];
    const blobs = await fetchFiles(files, {
      signal,
      onProgress: (loaded, total) => onProgress({ stage: "downloading", loaded, total }),
    });
    onProgress({ stage: "starting", loaded: 1, total: 1 });
    const byUrl = new Map(files.map(({ url }, i) => [url, blobs[i]]));
    const encoders = new Encoders(models, byUrl, options);
    await encoders.#worker;
    return encoders;
  }

  embed(text: string, as: "query" | "passage", signal: AbortSignal): Promise<Float32Array> {
    const { [`${as}_prefix` as const]: prefix, max_tokens: maxTokens } = this.models.embedder;
    return this.#call({ type: "embed", prefix, text, maxTokens }, signal);
  }

  judge(signal: AbortSignal): Judge {
    if (!this.models.judge) throw new Error("These models have no judge.");
    const { calibration, frame } = this.models.judge;
    return new Judge(calibration, (call) => this.#call({ type: "judge", frame, ...call }, signal));
  }

  /** Frees the GPU after another engine has lost it. */
  async leaveGpu(): Promise<void> {
    const worker = await this.#worker.catch(() => undefined);
    if (this.#backend === "webgpu") worker?.close(new EngineError("gpu-lost", "The GPU was lost."));
  }

  /** Results are cached, since a follow-up or a retry reads the same passages again. */
  async #call(call: EncoderCall, signal: AbortSignal): Promise<Float32Array> {
    const key = JSON.stringify(call);
    const started = this.#worker;
    const worker = await untilAborted(started, signal);
    try {
      const values = this.#results.get(key) ?? (await worker.call(call, signal));
      if (this.#results.size >= CACHE_SIZE) this.#results.clear();
      this.#results.set(key, values);
      return values;
    } catch (error) {
      if (signal.aborted || this.#worker === started) throw error;
      return this.#call(call, signal);
    }
  }

  async #start(): Promise<EncoderWorker> {
    const { signal } = this.options;
    signal.throwIfAborted();
    const worker = new EncoderWorker();
    signal.addEventListener("abort", () => worker.close(), { signal: worker.ended });
    try {
      await this.#loadAndVerify(worker);
    } catch (error) {
      worker.close();
      if (signal.aborted || this.#backend === "wasm") throw error;
      return this.#fallBack(error);
    }
    worker.ended.addEventListener("abort", () => {
      if (signal.aborted || this.#backend === "wasm") return;
      this.#worker = this.#fallBack(worker.ended.reason);
      // The next call reports a failure to start.
      this.#worker.catch(() => {});
    });
    return worker;
  }

  #fallBack(error: unknown): Promise<EncoderWorker> {
    const fault = error instanceof EngineError ? error.fault : undefined;
    this.#backend = "wasm";
    this.options.onFallback(fault === "mismatch" || fault === "gpu-lost" ? fault : "failed");
    return this.#start();
  }

  /** Some GPUs return plausible but wrong vectors, so known texts are embedded and compared. */
  async #loadAndVerify(worker: EncoderWorker): Promise<void> {
    const { signal } = this.options;
    const { embedder, judge } = this.models;
    const models = { embedder: this.#files(embedder), ...(judge && { judge: this.#files(judge) }) };
    await worker.call({ type: "load", backend: this.#backend, models }, signal);
    for (const { text, vector } of embedder.references) {
      const call = { type: "embed", prefix: "", text, maxTokens: embedder.max_tokens } as const;
      const cosine = dot(await worker.call(call, signal), vector);
      if (!(cosine >= LEAST_COSINE)) {
        throw new EngineError(
          "mismatch",
          `A vector on ${this.#backend} has cosine ${cosine} with the server's.`,
        );
      }
    }
  }

  #files({ files }: { files: ModelFile[] }): EncoderFiles {
    return encoderFiles(
      files.map(({ url }) => url),
      this.blobs,
    );
  }
}
