/** The writer's life: whether it can be offered, consent, loading, use and failure. */

import { forget, isStored, type StoredModel } from "../models/cache/store";
import { buildForGpu, isTooLarge } from "../models/device/fit";
import type { GpuCheck } from "../models/device/gpu";
import { cloudEngine } from "../models/engines/cloud";
import type { Device, Engine, LoadProgress } from "../models/engines/engine";
import { loadEngine } from "../models/engines/load";
import { isReady } from "../models/engines/prompt-api";
import { EngineError, type EngineFault } from "../models/errors";
import { sizeOf } from "../models/size";
import { forVisitor, watchConfig } from "../models/watch-config";
import { anySignal, untilAborted } from "../shared/abort";
import type { Api, SiteConfig, Writer } from "../shared/api";
import { Observable } from "../shared/observable";
import { recall, save } from "../shared/storage";

/** Where a model can run. */
export type Place = Device | "browser" | "cloud";

const ROLES = {
  browser: "browser_writer",
  gpu: "writer",
  cpu: "cpu_writer",
  cloud: "cloud",
} as const;
const CHOICES = ["browser", "gpu", "cpu", "cloud", "off"] as const;
type Choice = (typeof CHOICES)[number] | undefined;

export type Status =
  "checking" | "unavailable" | "offered" | "loading" | "ready" | "failed" | "off";

/** One model, from the start of its loading until it is closed. */
export interface Session {
  readonly place: Place;
  readonly writer: Writer;
  readonly engine: Promise<Engine>;
  readonly closer: AbortController;
}

export class Model extends Observable {
  config?: SiteConfig;
  /** The places whose model needs no download. */
  stored: Place[] = [];
  session?: Session;
  /** Set while the session loads. */
  progress?: LoadProgress;
  fault?: EngineFault;
  onGpuLost = () => {};
  #build?: { of: string; writer: Writer; gpu: GpuCheck };
  #choice: Choice;
  #lang = "en";
  #checked: Promise<void>;

  constructor(
    private readonly api: Api,
    private readonly site: string,
    private readonly onConfig: (config: SiteConfig) => void,
  ) {
    super();
    this.#choice = CHOICES.find((choice) => choice === recall("localStorage", site, "writer"));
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

  get gpu(): GpuCheck | undefined {
    return this.#build?.gpu;
  }

  get status(): Status {
    if (this.session) return this.progress ? "loading" : "ready";
    if (this.fault) return "failed";
    if (this.#choice === "off") return "off";
    if (this.writerOn(this.place)) return "offered";
    return this.config && !this.awaited ? "unavailable" : "checking";
  }

  /** Whether the visitor has agreed to written answers. */
  get wanted(): boolean {
    return this.#choice !== undefined && this.#choice !== "off";
  }

  /** Whether the server is still preparing a model that this browser might run. */
  get awaited(): boolean {
    return Boolean(this.config?.preparing) && (!this.gpu || this.place === "cpu");
  }

  /** The CPU is offered only to a visitor who chose it, and the cloud where the GPU will not do. */
  get place(): Place {
    const withdrawn = this.config && !this.config.preparing && !this.config.cpu_writer;
    if (this.#choice === "cpu" && !withdrawn) return "cpu";
    const chosenElse =
      (this.#choice === "gpu" || this.#choice === "cloud") && this.writerOn(this.#choice);
    if (this.writerOn("browser") && !chosenElse) return "browser";
    const cloud = this.#choice === "cloud" || !this.writerOn("gpu");
    return cloud && this.config?.cloud ? "cloud" : "gpu";
  }

  offeredByOwner(place: Place): Writer | null | undefined {
    return this.config?.[ROLES[place]];
  }

  /** The model that could answer this visitor in that place. */
  writerOn(place: Place): Writer | undefined {
    const writer = this.offeredByOwner(place);
    const runs = place !== "gpu" || this.gpu?.ok;
    if (!writer || !runs) return undefined;
    // A model that lists no languages is taken to have them all.
    const speaks = writer.languages.length === 0 || writer.languages.includes(this.#lang);
    return speaks ? writer : undefined;
  }

  /** The page's language at first, then that of the visitor's last question. */
  setLanguage(lang: string): void {
    this.#lang = lang;
    this.#resume();
  }

  /** The visitor's consent: download the model if need be, and start it. */
  start(place: Place): void {
    const { config } = this;
    const writer = this.writerOn(place);
    if (!config || !writer) return;
    this.#end(place);
    const closer = new AbortController();
    const report = (progress?: LoadProgress) => {
      if (closer.signal.aborted) return;
      this.progress = progress;
      this.changed();
    };
    const engine =
      place === "cloud"
        ? Promise.resolve(cloudEngine(this.api, writer))
        : loadEngine(writer, {
            device: place === "cpu" ? place : "gpu",
            signal: closer.signal,
            onProgress: report,
          });
    const session = { place, writer, engine, closer };
    this.session = session;
    const stage = this.stored.includes(place) ? "starting" : "downloading";
    report({ stage, loaded: 0, total: sizeOf(writer) });
    engine
      .finally(async () => {
        this.stored = await findStored(config);
      })
      .then(
        (ready) => {
          report(undefined);
          if (place === "gpu") warmUp(ready, config, closer.signal);
        },
        (error) => this.#fail(session, error),
      );
  }

  /** Withdraw consent, so that the model is offered again. */
  cancel(): void {
    this.#end(undefined);
  }

  turnOff(): void {
    this.#end("off");
  }

  /** Frees the GPU after another engine has lost it. */
  leaveGpu(): void {
    if (this.session?.place === "gpu") this.#end(this.#choice, "gpu-lost");
  }

  async erase(stored: StoredModel): Promise<void> {
    const inUse = this.session?.writer.files.some(({ sha256 }) => stored.hashes.includes(sha256));
    if (inUse || !this.session) this.#end(this.wanted ? undefined : this.#choice);
    await forget(stored);
    this.stored = this.config ? await findStored(this.config) : [];
    this.changed();
  }

  /**
   * Run a job on the model. There is no result if the model is off or still downloading, or if
   * the job is stopped or fails. A stopped job is not waited for: an engine may be slow to yield.
   */
  async run<T>(
    stop: AbortSignal,
    job: (session: Session & { config: SiteConfig }, signal: AbortSignal) => Promise<T>,
  ): Promise<T | undefined> {
    await untilAborted(this.#checked, stop).catch(() => {});
    const { session, config } = this;
    if (!session || !config || this.progress?.stage === "downloading" || stop.aborted)
      return undefined;
    const signal = anySignal(stop, session.closer.signal);
    return untilAborted(job({ ...session, config }, signal), signal).catch((error) => {
      if (!signal.aborted) this.#fail(session, error);
      return undefined;
    });
  }

  async #configure(sent: SiteConfig): Promise<void> {
    const config = forVisitor(sent);
    this.onConfig(config);
    const { writer, cpu_writer, browser_writer } = config;
    if (writer && this.#build?.of !== writer.name)
      this.#build = { of: writer.name, ...(await buildForGpu(writer)) };
    config.writer = writer && (this.#build?.writer ?? null);
    if (cpu_writer && (await isTooLarge(cpu_writer))) config.cpu_writer = null;
    if (browser_writer && !this.config?.browser_writer && !(await isReady(browser_writer)))
      config.browser_writer = null;
    this.stored = await findStored(config);
    this.config = config;
    const { session } = this;
    if (session && this.offeredByOwner(session.place)?.name !== session.writer.name) {
      this.#end(this.#choice);
    }
    this.#resume();
  }

  /** Only a stored model starts by itself: every download follows a click. */
  #resume(): void {
    const { place } = this;
    if (this.#choice === place && this.status === "offered" && this.stored.includes(place)) {
      this.start(place);
    }
    this.changed();
  }

  #fail(session: Session, error: unknown): void {
    if (session !== this.session) return;
    console.error(error);
    this.#end(this.#choice, error instanceof EngineError ? error.fault : "crashed");
    if (this.fault === "gpu-lost") this.onGpuLost();
  }

  /** Close the session, if there is one, and record what comes in its place. */
  #end(choice: Choice, fault?: EngineFault): void {
    this.session?.closer.abort();
    this.session?.engine.then((engine) => engine.close()).catch(() => {});
    this.session = this.progress = undefined;
    this.fault = fault;
    this.#choice = choice;
    save("localStorage", this.site, "writer", choice);
    this.changed();
  }
}

/** The model reads its instructions while the visitor types. A fault shows at the first question. */
function warmUp(engine: Engine, config: SiteConfig, signal: AbortSignal): void {
  import("../answers/write")
    .then((answers) => answers.warmUp(engine, config, signal))
    .catch(() => {});
}

async function findStored({
  browser_writer,
  writer,
  cpu_writer,
  cloud,
}: SiteConfig): Promise<Place[]> {
  const stored: Place[] = cloud ? ["cloud"] : [];
  if (browser_writer) stored.push("browser");
  if (writer && (await isStored(writer.files))) stored.push("gpu");
  if (cpu_writer && (await isStored(cpu_writer.files))) stored.push("cpu");
  return stored;
}
