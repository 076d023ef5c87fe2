/** Runs the owner's test questions as a visitor's would run, and keeps each stage. */

import type { WritingJob } from "../../answers/job";
import { SiteSearch } from "../../answers/search";
import { hasWork, write } from "../../answers/write";
import type { Engine } from "../../models/engines/engine";
import { type ModelOffer, makeOffer } from "../../models/offers";
import { PLACE_OF_ROLE } from "../../models/roles";
import { ModelSession } from "../../models/session";
import type { AnswerRole, Api, FoundPassage, Reply, SiteConfig } from "../../shared/api";

export interface TestRun {
  question: string;
  passages: FoundPassage[];
  quote: Reply;
  reply: Reply;
  searchMs: number;
  totalMs: number;
}

export class ModelTest {
  readonly session = new ModelSession<Engine>();
  readonly #search: SiteSearch;

  private constructor(
    private readonly api: Api,
    private readonly config: SiteConfig,
    readonly offer: ModelOffer,
  ) {
    this.#search = new SiteSearch(api);
    this.#search.configure(config);
    // The owner's click on the test counts as consent to download the search models.
    this.#search.subscribe(() => {
      const { needsConsent, session } = this.#search;
      if (this.session.model && needsConsent && !session.fault) this.#search.start();
    });
  }

  /** Returns nothing while the server is still preparing the model. */
  static async open(api: Api, role: AnswerRole): Promise<ModelTest | undefined> {
    const config = await api.config();
    const writer = config[role];
    if (!writer) return undefined;
    const offer = await makeOffer({ api }, writer, PLACE_OF_ROLE[role]);
    // The owner may try a CPU model that is too large to be offered to a visitor.
    if (!offer.obstacle || offer.place === "cpu") return new ModelTest(api, config, offer);
    if (offer.place === "browser") {
      throw new Error("This browser has no built-in model. Test in a Chrome that has it.");
    }
    if (writer.engine !== "gguf") {
      throw new Error(`${writer.label} needs a GPU that this device lacks. Test it on another.`);
    }
    return new ModelTest(api, config, await makeOffer({ api }, writer, "cpu"));
  }

  async load(signal: AbortSignal): Promise<void> {
    if (!this.session.model) await this.session.start(this.offer, signal);
    if (this.#search.needsConsent) await this.#search.start();
    if (this.#search.session.fault) throw new Error("The search models did not start.");
  }

  async run(question: string, signal: AbortSignal): Promise<TestRun> {
    const ask: WritingJob["ask"] = (wording, signal) =>
      this.#search.ask({ ...wording, evidence: true, counted: false }, signal);
    const started = performance.now();
    const quote = await ask({ question }, signal);
    const searchMs = performance.now() - started;
    const job = { question, history: [], quote, owner: this.config, ask };
    const engine = hasWork(this.offer.writer, job) && this.session.model;
    const reply = engine ? await write(engine, job, signal) : quote;
    const totalMs = performance.now() - started;
    const { passages } = await this.api.post("search", { question }, signal);
    return { question, passages, quote, reply, searchMs, totalMs };
  }
}
