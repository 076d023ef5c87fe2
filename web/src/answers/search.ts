/** Sends a question to the server, or with `privacy = device` to models in this browser. */

import { isStored } from "../models/cache/store";
import { checkGpu } from "../models/device/gpu";
import type { Encoders, FallbackReason } from "../models/encoders/encoders";
import { EngineError, importOrFail } from "../models/errors";
import { type LoadOptions, ModelSession } from "../models/session";
import { sizeOf } from "../models/size";
import { untilAborted } from "../shared/abort";
import type { SearchModels } from "../shared/api";
import { type Api, ApiError, type AskRequest, type Reply, type SiteConfig } from "../shared/api";
import { Observable } from "../shared/observable";

/** ONNX Runtime, as sent compressed. */
const RUNTIME_BYTES = 6e6;
const WRONG_PROFILE = 409;

const filesOf = ({ embedder, judge }: SearchModels) => [...embedder.files, ...(judge?.files ?? [])];

export class SiteSearch extends Observable {
  /** The download that the visitor must agree to before anything can be searched. */
  offer?: { models: SearchModels; size: number };

  fallback?: FallbackReason;
  onGpuLost = () => {};
  /** The path that the visitor is reading, and the one under which every question looks. */
  place: { path: string; prefix?: string } = { path: "" };
  #config?: SiteConfig;
  #offering?: Promise<void>;
  readonly session = new ModelSession<Encoders>(console.error);

  constructor(private readonly api: Api) {
    super();
    this.session.subscribe(() => this.changed());
  }

  get needsConsent(): boolean {
    return Boolean(this.offer && !this.session.offer);
  }

  configure(config: SiteConfig): void {
    this.#config = config;
    // If this fails, the next question tries again and reports the error.
    if (config.privacy === "device") this.#makeOffer().catch(() => {});
  }

  /** Nothing is sent until the site's privacy setting is known. */
  async ask(question: AskRequest, signal: AbortSignal): Promise<Reply> {
    this.#config ??= await this.api.config(signal);
    // A path may be private, so only the version that it is in is sent.
    const page = this.#config.versions.find((each) => `${this.place.path}/`.startsWith(each));
    const request = { page, prefix: this.place.prefix, ...question };
    // The panel reports how the question ended, which the server cannot know yet.
    const uncounted = { ...request, counted: false };
    if (this.#config.privacy !== "device") return this.api.post("ask", uncounted, signal);
    await untilAborted(this.#makeOffer(), signal);
    while (!this.session.model) await untilAborted(this.nextChange(), signal);
    const encoders = this.session.model;
    const { askOnDevice } = await importOrFail(import("./ask-on-device"));
    try {
      return await askOnDevice(this.api, encoders, this.#config, request, signal);
    } catch (error) {
      if (error instanceof ApiError && error.status === WRONG_PROFILE) {
        // The owner has changed the embedding model.
        this.#offering = this.offer = undefined;
        this.session.close();
      } else if (error instanceof EngineError && !signal.aborted) {
        if (encoders === this.session.model) this.session.fail(error);
      } else throw error;
      return this.ask(request, signal);
    }
  }

  /** The visitor's consent: download the models if need be, and start them. */
  async start(): Promise<void> {
    if (!this.offer) return;
    const { models } = this.offer;
    // The session keeps the fault for the view.
    await this.session.start({ load: (options) => this.#load(models, options) }).catch(() => {});
  }

  leaveGpu(): void {
    this.session.model?.leaveGpu();
  }

  async #load(models: SearchModels, options: LoadOptions): Promise<Encoders> {
    const largest = Math.max(...filesOf(models).map((file) => file.size));
    const [{ Encoders }, gpu] = await Promise.all([
      importOrFail(import("./ask-on-device")),
      checkGpu({ features: [], buffer_size: largest }),
    ]);
    const onFallback = (reason: FallbackReason) => {
      this.fallback = reason;
      if (reason === "gpu-lost") this.onGpuLost();
      this.changed();
    };
    const backend = gpu.ok && !this.fallback ? "webgpu" : "wasm";
    return Encoders.load(models, { ...options, backend, onFallback });
  }

  #makeOffer(): Promise<void> {
    this.#offering ??= this.#findModels().catch((error) => {
      this.#offering = undefined;
      throw error;
    });
    return this.#offering;
  }

  /** Stored models start without asking, since the visitor agreed to them before. */
  async #findModels(): Promise<void> {
    const models = await this.api.get("search-models");
    const files = filesOf(models);
    const stored = await isStored(files);
    this.offer = { models, size: sizeOf({ files }) + RUNTIME_BYTES };
    if (stored) this.start();
    this.changed();
  }
}
