/** The embedder and the judge on this device: on its GPU if that gives right vectors, else wasm. */

import { untilAborted } from "../../shared/abort";
import type { ModelFile } from "../../shared/api";
import { dot } from "../../shared/vectors";
import { fetchFiles } from "../cache/fetch";
import { EngineError } from "../errors";
import type { LoadOptions } from "../session";
import { Judge } from "./judge";
import type { Backend, Call, EncoderFiles } from "./protocol";
import type { SearchModels } from "./types";
import { Link } from "./worker-client";

const LEAST_COSINE = 0.999;
const REMEMBERED = 500;

/** Why the GPU was given up: its vectors were wrong, it could not run the models, or it was lost. */
export type Fallback = "mismatch" | "failed" | "gpu-lost";

/** Aborting `signal` closes the models. */
export interface Options extends LoadOptions {
  backend: Backend;
  /** Called when the work moves from the GPU to wasm, at the start or later. It carries on. */
  onFallback(reason: Fallback): void;
}

export class Encoders {
  #backend: Backend;
  #link: Promise<Link>;
  readonly #results = new Map<string, Float32Array>();

  private constructor(
    readonly models: SearchModels,
    private readonly blobs: Map<string, Blob | undefined>,
    private readonly options: Options,
  ) {
    this.#backend = options.backend;
    this.#link = this.#start();
  }

  /** Rejects with the signal's reason when aborted, and otherwise with an `EngineError`. */
  static async load(models: SearchModels, options: Options): Promise<Encoders> {
    const { signal, onProgress } = options;
    const files = [...models.embedder.files, ...(models.judge?.files ?? [])];
    const blobs = await fetchFiles(files, {
      signal,
      onProgress: (loaded, total) => onProgress({ stage: "downloading", loaded, total }),
    });
    onProgress({ stage: "starting", loaded: 1, total: 1 });
    const byUrl = new Map(files.map(({ url }, i) => [url, blobs[i]]));
    const encoders = new Encoders(models, byUrl, options);
    await encoders.#link;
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
    const link = await this.#link.catch(() => undefined);
    if (this.#backend === "webgpu") link?.close(new EngineError("gpu-lost", "The GPU was lost."));
  }

  /** Results are remembered, since a follow-up or a retry reads the same passages again. */
  async #call(call: Call, signal: AbortSignal): Promise<Float32Array> {
    const key = JSON.stringify(call);
    const started = this.#link;
    const link = await untilAborted(started, signal);
    try {
      const values = this.#results.get(key) ?? (await link.call(call, signal));
      if (this.#results.size >= REMEMBERED) this.#results.clear();
      this.#results.set(key, values);
      return values;
    } catch (error) {
      if (signal.aborted || this.#link === started) throw error;
      return this.#call(call, signal);
    }
  }

  async #start(): Promise<Link> {
    const { signal } = this.options;
    signal.throwIfAborted();
    const link = new Link();
    signal.addEventListener("abort", () => link.close(), { signal: link.ended });
    try {
      await this.#loadAndVerify(link);
    } catch (error) {
      link.close();
      if (signal.aborted || this.#backend === "wasm") throw error;
      return this.#fallBack(error);
    }
    link.ended.addEventListener("abort", () => {
      if (signal.aborted || this.#backend === "wasm") return;
      this.#link = this.#fallBack(link.ended.reason);
      // The next call reports a failure to start.
      this.#link.catch(() => {});
    });
    return link;
  }

  #fallBack(error: unknown): Promise<Link> {
    const fault = error instanceof EngineError ? error.fault : undefined;
    this.#backend = "wasm";
    this.options.onFallback(fault === "mismatch" || fault === "gpu-lost" ? fault : "failed");
    return this.#start();
  }

  /** Some GPUs turn out noise of a normal length, which only a known answer reveals. */
  async #loadAndVerify(link: Link): Promise<void> {
    const { signal } = this.options;
    const { embedder, judge } = this.models;
    const files = {
      embedder: this.#files(embedder),
      judge: judge ? this.#files(judge) : undefined,
    };
    await link.call({ type: "load", backend: this.#backend, ...files }, signal);
    for (const { text, vector } of embedder.references) {
      const call = { type: "embed", prefix: "", text, maxTokens: embedder.max_tokens } as const;
      const cosine = dot(await link.call(call, signal), vector);
      if (!(cosine >= LEAST_COSINE)) {
        throw new EngineError(
          "mismatch",
          `A vector on ${this.#backend} has cosine ${cosine} with the server's.`,
        );
      }
    }
  }

  #files({ files }: { files: ModelFile[] }): EncoderFiles {
    const blob = (name: string) =>
      this.blobs.get(files.find(({ url }) => url.endsWith(`/${name}`))?.url ?? "") ?? new Blob();
    return {
      model: blob("model.onnx"),
      tokenizer: blob("tokenizer.json"),
      config: blob("tokenizer_config.json"),
    };
  }
}
