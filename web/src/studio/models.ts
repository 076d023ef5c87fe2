/** Studio's choice among the models on offer, and the session of each one that is loaded. */

import { offersIn } from "../actions/offers";
import type { Assistant, Model, Offer, Progress } from "../actions/types";
import { deleteStored } from "../models/cache/store";
import { checkGpu } from "../models/device/gpu";
import { ModelSession } from "../models/session";
import { untilAborted } from "../shared/abort";
import type { Api, SiteConfig } from "../shared/api";
import { errorMessage } from "../shared/errors";
import { Observable } from "../shared/observable";

const RETRY_MS = 3000;

/** Tells offers apart, since the tuned model shares its place with a general one. */
export const keyOf = ({ tuned, place }: Offer): string => (tuned ? "tuned" : place);

/** A small general model gets only the common tools, since it does better with few. */
const knowsAllTools = (key: string) => key === "cloud" || key === "tuned";

export class StudioModels extends Observable {
  offers: Offer[] = [];
  /** True until the offers arrive, and while the server prepares this device's model. */
  preparing = true;

  problem = "";
  #key?: string;
  /** By key. The device's model stays loaded while the cloud's is in use. */
  readonly #sessions = new Map<string, ModelSession<Model>>();
  /** Set until the chosen model has loaded and read its instructions. */
  #loading?: { done: Promise<void>; stopper: AbortController };

  constructor(
    private readonly assistant: Assistant,
    private readonly api: Api,
    private readonly config: () => Promise<SiteConfig>,
    private readonly hash?: string,
  ) {
    super();
    void this.#refresh();
  }

  get chosen(): Offer | undefined {
    return this.offers.find((offer) => keyOf(offer) === this.#key) ?? this.offers[0];
  }

  /** Where to turn when the chosen model is not good enough. */
  get larger(): Offer | undefined {
    const { chosen, offers } = this;
    const cloud = offers.find((offer) => offer.place === "cloud" && offer !== chosen);
    if (cloud || !chosen?.tuned) return cloud;
    return offers.find(({ tuned, place }) => !tuned && place !== "cpu");
  }

  get progress(): Progress | { stage: "reading" } | undefined {
    if (this.#session?.model) return this.#loading && { stage: "reading" };
    return this.#session?.progress;
  }

  get ready(): boolean {
    return this.#session?.model !== undefined && !this.#loading;
  }

  get full(): boolean {
    return this.assistant.full;
  }

  set full(full: boolean) {
    this.assistant.full = full;
    this.changed();
  }

  choose(key: string): void {
    this.stop();
    if (key !== "cloud") this.#closeOnDevice(key);
    this.#key = key;
    this.assistant.model = this.#session?.model;
    this.problem = "";
    this.full = knowsAllTools(key);
  }

  /** The user's consent: download the chosen model if need be, and start it. */
  start(): Promise<void> {
    const { chosen } = this;
    if (this.#loading) return this.#loading.done;
    if (this.ready) return Promise.resolve();
    if (!chosen) return Promise.reject(new Error(this.problem || "No model runs on this device."));
    const stopper = new AbortController();
    this.#loading = { stopper, done: this.#load(chosen, stopper.signal) };
    return this.#loading.done;
  }

  /** As `start`, but waits for the offers, and never turns to the cloud unasked. */
  async require(signal: AbortSignal): Promise<void> {
    while (this.preparing && !this.ready) await untilAborted(this.nextChange(), signal);
    if (!this.#key && this.chosen?.place === "cloud") {
      throw new Error("No model runs on this device. The Assistant tab offers one in the cloud.");
    }
    await this.start();
  }

  stop(): void {
    this.#loading?.stopper.abort();
    this.#loading = undefined;
    this.changed();
  }

  /** Closes the chosen model, after a failure that left it unusable. */
  drop(): void {
    this.#session?.close();
  }

  async erase(): Promise<void> {
    this.stop();
    this.#closeOnDevice();
    await deleteStored();
    await this.#refresh();
  }

  get #session(): ModelSession<Model> | undefined {
    return this.#sessions.get(this.#key ?? "");
  }

  #openSession(key: string): ModelSession<Model> {
    const session = new ModelSession<Model>();
    session.subscribe(() => {
      this.assistant.model = this.#session?.model;
      this.changed();
    });
    this.#sessions.set(key, session);
    return session;
  }

  async #load(offer: Offer, signal: AbortSignal): Promise<void> {
    this.#key = keyOf(offer);
    this.full ||= knowsAllTools(this.#key);
    this.problem = "";
    try {
      await (this.#session ?? this.#openSession(this.#key)).start(offer, signal);
      offer.download = 0;
      await this.assistant.warmUp({ signal });
    } catch (error) {
      if (!signal.aborted) {
        this.problem = errorMessage(error);
        this.drop();
      }
      throw error;
    } finally {
      if (!signal.aborted) this.#loading = undefined;
      this.changed();
    }
  }

  #closeOnDevice(except?: string): void {
    for (const [key, session] of this.#sessions) {
      if (key !== "cloud" && key !== except) session.close();
    }
  }

  async #refresh(): Promise<void> {
    try {
      const config = await this.config();
      this.offers = await offersIn(config, { api: this.api, base: location.href }, this.hash);
      const has = (key: string) => this.offers.some((offer) => keyOf(offer) === key);
      const gpu = config.preparing && (await checkGpu({ features: [], buffer_size: 0 })).ok;
      this.preparing = config.preparing && !has("tuned") && !has(gpu ? "gpu" : "cpu");
      if (config.preparing) setTimeout(() => this.#refresh(), RETRY_MS);
    } catch (error) {
      this.preparing = false;
      this.problem = `The list of models did not load. ${errorMessage(error)}`;
    }
    this.changed();
  }
}
