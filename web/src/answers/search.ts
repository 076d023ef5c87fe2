/** Where questions go: to the server, or with `privacy = device` to models in this browser. */

import { isStored } from "../models/cache/store";
import { checkGpu } from "../models/device/gpu";
import type { Encoders, Fallback } from "../models/encoders/encoders";
import type { SearchModels } from "../models/encoders/types";
import type { LoadProgress } from "../models/engines/engine";
import { EngineError, type EngineFault, importOrFail } from "../models/errors";
import { untilAborted } from "../shared/abort";
import { type Api, ApiError, type AskRequest, type Reply, type SiteConfig } from "../shared/api";
import { Observable } from "../shared/observable";

/** ONNX Runtime, as sent compressed. */
const RUNTIME_BYTES = 6e6;
const WRONG_PROFILE = 409;

const filesOf = ({ embedder, judge }: SearchModels) => [...embedder.files, ...(judge?.files ?? [])];

export class Search extends Observable {
  /** The download that the visitor must agree to before anything can be searched. */
  offer?: { models: SearchModels; size: number };
  progress?: LoadProgress;
  fault?: EngineFault;
  fallback?: Fallback;
  onGpuLost = () => {};
  #config?: SiteConfig;
  #offering?: Promise<void>;
  #encoders?: Encoders;
  #closer?: AbortController;

  constructor(private readonly api: Api) {
    super();
  }

  get needsConsent(): boolean {
    return Boolean(this.offer && !this.#closer);
  }

  configure(config: SiteConfig): void {
    this.#config = config;
    // A question makes the offer again, and reports what went wrong.
    if (config.privacy === "device") this.#makeOffer().catch(() => {});
  }

  /** Nothing is sent until the site's privacy setting is known. */
  async ask(request: AskRequest, signal: AbortSignal): Promise<Reply> {
    this.#config ??= await this.api.config(signal);
    // The panel reports how the question ended, which the server cannot know yet.
    const uncounted = { ...request, counted: false };
    if (this.#config.privacy !== "device") return this.api.ask(uncounted, signal);
    await untilAborted(this.#makeOffer(), signal);
    while (!this.#encoders) await untilAborted(this.nextChange(), signal);
    const encoders = this.#encoders;
    const { askOnDevice } = await importOrFail(import("./ask-on-device"));
    try {
      return await askOnDevice(this.api, encoders, this.#config, request, signal);
    } catch (error) {
      if (error instanceof ApiError && error.status === WRONG_PROFILE) {
        // The owner has changed the embedding model.
        this.#offering = this.offer = undefined;
        this.close();
      } else if (error instanceof EngineError && !signal.aborted) {
        if (encoders === this.#encoders) this.#fail(error);
      } else throw error;
      return this.ask(request, signal);
    }
  }

  /** The visitor's consent: download the models if need be, and start them. */
  async start(): Promise<void> {
    if (!this.offer) return;
    const { models, size } = this.offer;
    this.close();
    this.#closer = new AbortController();
    const { signal } = this.#closer;
    const onProgress = (progress?: LoadProgress) => {
      if (signal.aborted) return;
      this.progress = progress;
      this.changed();
    };
    const onFallback = (reason: Fallback) => {
      this.fallback = reason;
      if (reason === "gpu-lost") this.onGpuLost();
      this.changed();
    };
    onProgress({ stage: "starting", loaded: 0, total: size });
    try {
      const largest = Math.max(...filesOf(models).map((file) => file.size));
      const [{ Encoders }, gpu] = await Promise.all([
        importOrFail(import("./ask-on-device")),
        checkGpu({ features: [], buffer_size: largest }),
      ]);
      const backend = gpu.ok && !this.fallback ? "webgpu" : "wasm";
      this.#encoders = await Encoders.load(models, { backend, signal, onProgress, onFallback });
      onProgress(undefined);
    } catch (error) {
      if (!signal.aborted) this.#fail(error);
    }
  }

  close(): void {
    this.#closer?.abort();
    this.#closer = this.#encoders = this.progress = this.fault = undefined;
    this.changed();
  }

  leaveGpu(): void {
    this.#encoders?.leaveGpu();
  }

  #fail(error: unknown): void {
    console.error(error);
    this.close();
    this.fault = error instanceof EngineError ? error.fault : "crashed";
    this.changed();
  }

  #makeOffer(): Promise<void> {
    this.#offering ??= this.#findModels().catch((error) => {
      this.#offering = undefined;
      throw error;
    });
    return this.#offering;
  }

  /** Models that are stored were agreed to before. */
  async #findModels(): Promise<void> {
    const models = await this.api.get<SearchModels>("search-models");
    const files = filesOf(models);
    const stored = await isStored(files);
    this.offer = { models, size: files.reduce((sum, file) => sum + file.size, RUNTIME_BYTES) };
    if (stored) this.start();
    this.changed();
  }
}
