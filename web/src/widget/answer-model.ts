/** Which model writes this visitor's answers: their saved choice, and what the panel offers. */

import { deleteStored, isStored, type StoredModel } from "../models/cache/store";
import { isHandheld } from "../models/device/handheld";
import type { Engine, LoadProgress } from "../models/engines/engine";
import { type ModelOffer, makeOffer } from "../models/offers";
import { PLACE_OF_ROLE, PLACES, type Place, ROLES } from "../models/roles";
import { ModelSession } from "../models/session";
import { sizeOf } from "../models/size";
import { watchConfig } from "../models/watch-config";
import { untilAborted } from "../shared/abort";
import type { Api, SiteConfig, Writer } from "../shared/api";
import { Observable } from "../shared/observable";
import { readSetting, saveSetting } from "../shared/storage";
import { UnfinishedDownload } from "./unfinished-download";

const LEAVING_MS = 3000;

type ModelChoice = Place | "off" | undefined;
type ModelStatus = "checking" | "unavailable" | "offered" | "loading" | "ready" | "failed" | "off";

/** What a job gets. The engine may still be starting. */
interface RunningModel {
  engine: Promise<Engine>;
  writer: Writer;
  config: SiteConfig;
}

export class AnswerModel extends Observable {
  config?: SiteConfig;
  /** The places whose model needs no download. */
  stored: Place[] = [];
  /** Whether the visitor has just cancelled a download. */
  cancelled = false;
  onGpuLost = () => {};
  readonly unfinished: UnfinishedDownload;
  readonly session = new ModelSession<Engine, ModelOffer>((error) => {
    console.error(error);
    // Leaving the page also breaks a download, and then this timer never fires.
    setTimeout(() => this.session.progress || this.unfinished.clear(), LEAVING_MS);
    if (this.session.fault === "gpu-lost") this.onGpuLost();
  });
  #offers: ModelOffer[] = [];
  #choice: ModelChoice;
  #lang = "en";
  #checked: Promise<void>;

  constructor(
    private readonly api: Api,
    private readonly site: string,
    private readonly onConfig: (config: SiteConfig) => void,
  ) {
    super();
    this.unfinished = new UnfinishedDownload(site);
    const saved = readSetting("localStorage", site, "writer");
    this.#choice = [...PLACES, "off" as const].find((choice) => choice === saved);
    this.session.subscribe(() => this.changed());
    this.#checked = watchConfig(api, (config) => this.#configure(config));
  }

  /** The site's configuration, once the first attempt to get it has ended. */
  async configured(): Promise<SiteConfig | undefined> {
    await this.#checked;
    return this.config;
  }

  /** The owner may have withdrawn the model since the panel opened. `run` waits for this. */
  recheck(): void {
    const fetched = this.#checked.then(() => this.api.config());
    this.#checked = fetched.then((config) => this.#configure(config)).catch(() => {});
  }

  get status(): ModelStatus {
    const { offer, progress, fault } = this.session;
    if (offer) return progress ? "loading" : "ready";
    if (fault) return "failed";
    if (this.#choice === "off") return "off";
    if (this.usableOffer(this.place)) return "offered";
    return this.config && !this.preparing ? "unavailable" : "checking";
  }

  /** Whether the visitor has agreed to written answers. */
  get enabled(): boolean {
    return this.#choice !== undefined && this.#choice !== "off";
  }

  /** Whether the server is still preparing a model that this browser might run. */
  get preparing(): boolean {
    return Boolean(this.config?.preparing) && (!this.offerAt("gpu") || this.place === "cpu");
  }

  /** The CPU is offered only to a visitor who chose it, and the cloud where the GPU will not do. */
  get place(): Place {
    const choice = this.#choice;
    const cpuWithdrawn = this.config && !this.config.preparing && !this.offerAt("cpu");
    if (choice === "cpu" && !cpuWithdrawn) return "cpu";
    const choseAnother = (choice === "gpu" || choice === "cloud") && this.usableOffer(choice);
    if (this.usableOffer("browser") && !choseAnother) return "browser";
    const cloud = choice === "cloud" || !this.usableOffer("gpu");
    return cloud && this.offerAt("cloud") ? "cloud" : "gpu";
  }

  /** The owner's model for that place. A GPU model is listed even where it cannot run. */
  offerAt(place: Place): ModelOffer | undefined {
    return this.#offers.find((offer) => offer.place === place);
  }

  /** The offer for that place, if it runs on this device and speaks the visitor's language. */
  usableOffer(place: Place): ModelOffer | undefined {
    const offer = this.offerAt(place);
    if (!offer || offer.obstacle) return undefined;
    // A model that lists no languages is taken to have them all.
    const { languages } = offer.writer;
    return languages.length === 0 || languages.includes(this.#lang) ? offer : undefined;
  }

  /** The page's language at first, then that of the visitor's last question. */
  setLanguage(lang: string): void {
    this.#lang = lang;
    this.#resume();
  }

  /** Records the visitor's consent, and starts the model. */
  start(place: Place, resumedFrom = 0): void {
    const { config } = this;
    const offer = this.usableOffer(place);
    if (!config || !offer) return;
    this.#choose(place);
    const download = this.stored.includes(place) ? 0 : sizeOf(offer.writer);
    const load: ModelOffer["load"] = async ({ signal, onProgress }) => {
      const record = (progress: LoadProgress) => {
        if (signal.aborted) return;
        if (this.unfinished.record(offer.writer.name, progress, resumedFrom)) onProgress(progress);
        else this.session.close();
      };
      const engine = await offer
        .load({ signal, onProgress: record })
        .finally(() => this.#findStored());
      if (place === "gpu") warmUp(engine, config, signal);
      return engine;
    };
    // The session keeps the fault for the view.
    this.session.start({ ...offer, download, load }).catch(() => {});
  }

  /** Withdraws consent, so that the model is offered again. */
  cancel(): void {
    const wasDownloading = this.session.progress?.stage === "downloading";
    this.#choose(undefined);
    this.cancelled = wasDownloading;
    this.session.close();
  }

  turnOff(): void {
    this.#choose("off");
    this.session.close();
  }

  /** Frees the GPU after another engine has lost it. */
  leaveGpu(): void {
    if (this.session.offer?.place === "gpu") this.session.close("gpu-lost");
  }

  async erase(stored: StoredModel): Promise<void> {
    const files = this.session.offer?.writer.files;
    const usesAnother = files?.every(({ sha256 }) => !stored.hashes.includes(sha256));
    if (!usesAnother && this.enabled) this.cancel();
    await deleteStored(stored);
    await this.#findStored();
    this.changed();
  }

  /** As `ModelSession.run`, once any `recheck` has ended. */
  async run<T>(
    stop: AbortSignal,
    job: (model: RunningModel, signal: AbortSignal) => Promise<T>,
  ): Promise<T | undefined> {
    await untilAborted(this.#checked, stop).catch(() => {});
    const { config } = this;
    const writer = this.session.offer?.writer;
    if (!writer || !config) return undefined;
    return this.session.run(stop, (engine, signal) => job({ engine, writer, config }, signal));
  }

  async #configure(config: SiteConfig): Promise<void> {
    this.onConfig(config);
    const offers = await this.#liveOffers(config);
    this.stored = await storedPlaces(offers);
    this.#offers = offers;
    this.config = config;
    const running = this.session.offer;
    if (running && this.offerAt(running.place)?.writer.name !== running.writer.name) {
      this.session.close();
    }
    this.#resume();
  }

  /** Only models that are live, and of the two GPU models the one for this kind of device. */
  async #liveOffers(config: SiteConfig): Promise<ModelOffer[]> {
    const otherDevice = isHandheld(navigator) ? "writer" : "mobile_writer";
    const offers: ModelOffer[] = [];
    for (const role of ROLES.filter((role) => role !== otherDevice && config.live.includes(role))) {
      const writer = config[role];
      if (!writer) continue;
      const place = PLACE_OF_ROLE[role];
      const known = this.offerAt(place);
      // Checking the GPU or the built-in model can take seconds, and every question comes here.
      const slowToCheck = place === "gpu" || place === "browser";
      const same = [writer.name, writer.without_f16?.name].includes(known?.writer.name);
      const offer =
        known && slowToCheck && same ? known : await makeOffer({ api: this.api }, writer, place);
      if (place === "gpu" || !offer.obstacle) offers.push(offer);
    }
    return offers;
  }

  async #findStored(): Promise<void> {
    this.stored = await storedPlaces(this.#offers);
  }

  /** Only a stored model starts by itself, or one whose download was begun on this visit. */
  #resume(): void {
    const { place } = this;
    const loaded = this.unfinished.loadedOf(this.offerAt(place)?.writer.name);
    const mayStart = this.stored.includes(place) || loaded !== undefined;
    if (this.#choice === place && this.status === "offered" && mayStart) this.start(place, loaded);
    else if (this.config && !this.config.preparing && !this.session.offer) this.unfinished.clear();
    this.changed();
  }

  #choose(choice: ModelChoice): void {
    this.#choice = choice;
    this.cancelled = false;
    saveSetting("localStorage", this.site, "writer", choice);
    if (choice === undefined || choice === "off") this.unfinished.clear();
  }
}

/** The model reads its instructions while the visitor types. A fault shows at the first question. */
function warmUp(engine: Engine, config: SiteConfig, signal: AbortSignal): void {
  import("../answers/write")
    .then((answers) => answers.warmUp(engine, config, signal))
    .catch(() => {});
}

/** The cloud's model has no files, and so counts as stored. */
async function storedPlaces(offers: ModelOffer[]): Promise<Place[]> {
  const stored: Place[] = [];
  for (const { place, writer } of offers) if (await isStored(writer.files)) stored.push(place);
  return stored;
}
