/** The exchanges on screen. Questions are answered one at a time, in the order asked. */

import type { Reply, Turn } from "../api";
import { ask, type Services } from "./ask";
import { Observable } from "./observable";
import type { AskOptions } from "./protocol";
import { recall, save } from "./saved";

const TURNS_SENT = 4;
const TURNS_SAVED = 30;

export interface Exchange {
  readonly id: number;
  readonly question: string;
  readonly options: AskOptions;
  readonly stopper: AbortController;
  state: "searching" | "writing" | "done" | "stopped" | "failed";
  /** The quote as soon as there is one, then the final reply. */
  reply?: Reply;
  error?: unknown;
}

type Saved = Required<Pick<Exchange, "question" | "reply">>;

export class Conversation extends Observable {
  exchanges: Exchange[] = [];
  pageLang = "en";
  #queue: Promise<unknown> = Promise.resolve();
  #lastId = 0;

  /** It starts as this tab left it, on whichever page of the site. */
  constructor(
    private readonly services: Services,
    private readonly site: string,
  ) {
    super();
    const saved: Saved[] = JSON.parse(recall("sessionStorage", site, "conversation") ?? "[]");
    for (const { question, reply } of saved)
      Object.assign(this.#add(question), { reply, state: "done" });
  }

  get busy(): boolean {
    return this.exchanges.some(({ state }) => state === "searching" || state === "writing");
  }

  ask(question: string, options: AskOptions = {}): Promise<Reply> {
    const exchange = this.#add(question, options);
    this.changed();
    const reply = this.#queue.then(() => this.#answer(exchange));
    // A failure shows in its exchange, so callers need not handle it.
    this.#queue = reply.catch(() => {});
    return reply;
  }

  /** A visitor who has moved on should not wait for the last answer to be written. */
  interject(question: string, options?: AskOptions): void {
    for (const { state, stopper } of this.exchanges) if (state === "writing") stopper.abort();
    this.ask(question, options);
  }

  retry(exchange: Exchange): void {
    this.exchanges = this.exchanges.filter((other) => other !== exchange);
    this.interject(exchange.question, exchange.options);
  }

  stop(): void {
    for (const { stopper } of this.exchanges) stopper.abort(new Error("The visitor stopped it."));
  }

  clear(): void {
    this.stop();
    this.exchanges = [];
    this.#save();
    this.changed();
  }

  #add(question: string, options: AskOptions = {}): Exchange {
    const stopper = new AbortController();
    const exchange: Exchange = {
      id: ++this.#lastId,
      question,
      options,
      stopper,
      state: "searching",
    };
    this.exchanges.push(exchange);
    return exchange;
  }

  #save(): void {
    const saved = this.exchanges.flatMap(({ question, reply }): Saved[] =>
      reply ? [{ question, reply: { ...reply, evidence: [], vector: null } }] : [],
    );
    save("sessionStorage", this.site, "conversation", JSON.stringify(saved.slice(-TURNS_SAVED)));
  }

  async #answer(exchange: Exchange): Promise<Reply> {
    const { question, options, stopper } = exchange;
    const { history = this.#history(), lang } = options;
    const update = (change: Partial<Exchange>) => {
      Object.assign(exchange, change);
      this.#save();
      this.changed();
    };
    try {
      const { trace, ...reply } = await ask(
        this.services,
        { question, history, lang, page_lang: this.pageLang, remembered: !options.history },
        {
          signal: stopper.signal,
          onQuote: (reply) => update({ reply }),
          onWriting: () => update({ state: "writing" }),
        },
      );
      update({ reply, state: "done" });
      return options.trace ? { ...reply, trace } : reply;
    } catch (error) {
      update({ error, state: stopper.signal.aborted ? "stopped" : "failed" });
      throw error;
    }
  }

  #history(): Turn[] {
    return this.exchanges
      .flatMap(({ question, reply }) =>
        reply ? [{ question, answer: reply.status === "answered" ? reply.text : "" }] : [],
      )
      .slice(-TURNS_SENT);
  }
}
