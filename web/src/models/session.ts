/** The life of one model in a page: consent, download, start, use, failure and closing. */

import { anySignal, untilAborted } from "../shared/abort";
import { Observable } from "../shared/observable";
import type { LoadProgress } from "./engines/engine";
import { EngineError, type EngineFault } from "./errors";

export interface LoadOptions {
  /** Aborts when the session closes. */
  signal: AbortSignal;
  onProgress(progress: LoadProgress): void;
}

/** A model that can be loaded. Nothing is downloaded or sent before `load`. */
export interface Loadable<T> {
  /** The bytes still to download, where that is known beforehand. */
  download?: number;
  load(options: LoadOptions): Promise<T>;
}

/** A model without `close` is freed through the signal that it was loaded with. */
type Closable = object & { close?(): unknown };

/**
 * The widget, on-device search, Studio, the admin's test and the doctor each load models through
 * a session. A chat model frees its memory by itself while idle: see `engines/on-demand.ts`.
 */
export class ModelSession<
  T extends Closable,
  Offered extends Loadable<T> = Loadable<T>,
> extends Observable {
  /** What was accepted. It is set from `start` until the session closes or fails. */
  offer?: Offered;
  /** Set while the model downloads and starts. */
  progress?: LoadProgress;
  /** Set once the model has started. */
  model?: T;
  /** Why the session ended, if the model failed. */
  fault?: EngineFault;
  #attempt?: { loading: Promise<T>; closer: AbortController };

  constructor(private readonly onFailure: (error: unknown) => void = () => {}) {
    super();
  }

  /**
   * Call this only with the user's consent. It closes any earlier model, downloads this one if
   * need be, and starts it. `cancel` closes the session, but only while the model is loading.
   */
  async start(offer: Offered, cancel?: AbortSignal): Promise<T> {
    cancel?.throwIfAborted();
    this.#release();
    const closer = new AbortController();
    const { signal } = closer;
    const onProgress = (progress?: LoadProgress) => {
      if (signal.aborted) return;
      this.progress = progress;
      this.changed();
    };
    const onCancel = () => signal.aborted || this.close();
    const total = offer.download ?? 0;
    this.offer = offer;
    this.progress = { stage: total ? "downloading" : "starting", loaded: 0, total };
    const loading = offer.load({ signal, onProgress });
    this.#attempt = { loading, closer };
    cancel?.addEventListener("abort", onCancel);
    this.changed();
    try {
      const model = await untilAborted(loading, signal);
      signal.throwIfAborted();
      this.model = model;
      onProgress(undefined);
      return model;
    } catch (error) {
      if (!signal.aborted) this.fail(error);
      throw error;
    } finally {
      cancel?.removeEventListener("abort", onCancel);
    }
  }

  /**
   * Runs a job on the model, which may still be starting. A job that throws ends the session.
   * There is no result if there is no model yet, or if the job fails or is stopped. A stopped job
   * is not waited for, since an engine may be slow to yield.
   */
  async run<Result>(
    stop: AbortSignal,
    job: (model: Promise<T>, signal: AbortSignal) => Promise<Result>,
  ): Promise<Result | undefined> {
    if (!this.#attempt || this.progress?.stage === "downloading" || stop.aborted) return undefined;
    const { loading, closer } = this.#attempt;
    const signal = anySignal(stop, closer.signal);
    return untilAborted(job(loading, signal), signal).catch((error) => {
      if (!signal.aborted) this.fail(error);
      return undefined;
    });
  }

  /** Ends the session because the model threw this, and tells the session's owner. */
  fail(error: unknown): void {
    this.close(error instanceof EngineError ? error.fault : "crashed");
    this.onFailure(error);
  }

  /** Stops any download and frees the model. `fault` is the reason to show, if there is one. */
  close(fault?: EngineFault): void {
    this.#release();
    this.fault = fault;
    this.changed();
  }

  #release(): void {
    this.#attempt?.closer.abort();
    this.#attempt?.loading.then((model) => model.close?.()).catch(() => {});
    this.#attempt = this.offer = this.progress = this.model = this.fault = undefined;
  }
}
