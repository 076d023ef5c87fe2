/** Remembers a model's download for a short while, so that the next page can go on with it. */

import type { LoadProgress } from "../models/engines/engine";
import { readSetting, saveSetting } from "../shared/storage";

/** Browsers restore a tab's storage days later, which is a new visit and needs a new click. */
const MAX_AGE_MS = 2 * 60 * 1000;
/** A move to another page loses the part in hand. If more is gone, storage is not keeping it. */
const MAX_LOST_BYTES = 16 * 2 ** 20;

interface Saved {
  model: string;
  loaded: number;
  time: number;
}

export class UnfinishedDownload {
  /** Called when there starts or stops being one. */
  onChange = (_unfinished: boolean) => {};
  #unfinished?: boolean;

  constructor(private readonly site: string) {}

  /** The bytes that had arrived, if this model was downloading a moment ago. */
  loadedOf(model: string | undefined): number | undefined {
    const saved: Saved | null = JSON.parse(
      readSetting("sessionStorage", this.site, "downloading") ?? "null",
    );
    return saved && saved.model === model && Date.now() - saved.time < MAX_AGE_MS
      ? saved.loaded
      : undefined;
  }

  /** Returns false if a download that had reached `resumedFrom` would have to start again. */
  record(model: string, { stage, loaded }: LoadProgress, resumedFrom: number): boolean {
    const kept = loaded + MAX_LOST_BYTES >= resumedFrom;
    // A model that crashes the tab as it starts must not start again by itself.
    this.#save(stage === "downloading" && kept ? { model, loaded, time: Date.now() } : undefined);
    return kept;
  }

  clear(): void {
    this.#save(undefined);
  }

  #save(saved: Saved | undefined): void {
    saveSetting("sessionStorage", this.site, "downloading", JSON.stringify(saved));
    if (this.#unfinished !== Boolean(saved)) this.onChange(Boolean(saved));
    this.#unfinished = Boolean(saved);
  }
}
