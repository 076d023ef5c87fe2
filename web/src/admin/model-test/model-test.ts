/** The owner's test: the visitors' own pipeline, with each stage kept. No DOM. */

import { Search } from "../../answers/search";
import { hasWork, type Job, write } from "../../answers/write";
import { buildForGpu } from "../../models/device/fit";
import { cloudEngine } from "../../models/engines/cloud";
import type { Device, Engine, LoadProgress } from "../../models/engines/engine";
import { loadEngine } from "../../models/engines/load";
import { isReady } from "../../models/engines/prompt-api";
import type { Api, Reply, SiteConfig, Source, Writer, WriterRole } from "../../shared/api";

export interface Run {
  question: string;
  passages: (Source & { score: number })[];
  quote: Reply;
  reply: Reply;
  searchMs: number;
  totalMs: number;
}

export class Trial {
  readonly #search: Search;
  #engine?: Engine;

  private constructor(
    private readonly api: Api,
    private readonly config: SiteConfig,
    readonly writer: Writer,
    readonly place: Device | "cloud",
  ) {
    this.#search = new Search(api);
    this.#search.configure(config);
    // The click that starts the test stands for a visitor's consent.
    this.#search.subscribe(() => {
      if (this.#engine && this.#search.needsConsent && !this.#search.fault) this.#search.start();
    });
  }

  /** There is none while the server is still preparing the model. */
  static async open(api: Api, role: WriterRole): Promise<Trial | undefined> {
    const config = await api.config();
    const writer = config[role];
    if (!writer) return undefined;
    if (role === "cloud") return new Trial(api, config, writer, role);
    if (role === "browser_writer") {
      if (await isReady(writer)) return new Trial(api, config, writer, "gpu");
      throw new Error("This browser has no built-in model. Test in a Chrome that has it.");
    }
    const build = role === "cpu_writer" ? undefined : await buildForGpu(writer);
    if (build?.gpu.ok) return new Trial(api, config, build.writer, "gpu");
    if (writer.engine === "wllama") return new Trial(api, config, writer, "cpu");
    throw new Error(`${writer.label} needs a GPU that this device lacks. Test it on another.`);
  }

  async load(signal: AbortSignal, onProgress: (progress: LoadProgress) => void): Promise<void> {
    const { api, writer, place } = this;
    this.#engine ??=
      place === "cloud"
        ? cloudEngine(api, writer)
        : await loadEngine(writer, { device: place, signal, onProgress });
    if (this.#search.needsConsent) await this.#search.start();
    if (this.#search.fault) throw new Error("The search models did not start.");
  }

  async run(question: string, signal: AbortSignal): Promise<Run> {
    const ask: Job["ask"] = (wording, signal) =>
      this.#search.ask({ ...wording, evidence: true, counted: false }, signal);
    const started = performance.now();
    const quote = await ask({ question }, signal);
    const searchMs = performance.now() - started;
    const job = { question, history: [], quote, owner: this.config, ask };
    const engine = hasWork(this.writer, job) && this.#engine;
    const reply = engine ? await write(engine, job, signal) : quote;
    const totalMs = performance.now() - started;
    const { passages } = await this.api.post<Pick<Run, "passages">>("search", { question }, signal);
    return { question, passages, quote, reply, searchMs, totalMs };
  }

  /** After a failure, the next run starts the model afresh. */
  reset(): void {
    this.#engine?.close();
    this.#engine = undefined;
  }
}
