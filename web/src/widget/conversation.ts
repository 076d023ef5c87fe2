/** The exchanges on screen. Questions are answered one at a time, in the order asked. */

import type { Block, Reply, Turn } from "../shared/api";
import { Observable } from "../shared/observable";
import { Queue } from "../shared/queue";
import { readSetting, saveSetting } from "../shared/storage";
import { ask, type PanelServices } from "./ask";
import type { FormOffer } from "./forms/assistant";
import type { AskOptions } from "./protocol";
import type { Reference } from "./reference";
import type { Rating } from "./reporting";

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
  reference?: Reference;
  form?: FormOffer;
  /** What the visitor has sent the owner about it. */
  feedback?: Rating | "gap";
  error?: unknown;
}

type SavedExchange = Pick<Exchange, "question" | "reply" | "reference" | "form" | "feedback">;

/** A conversation saved before replies had `intent` and `blocks` must still open. */
function upgradeSavedReply(reply?: Reply): Reply | undefined {
  if (!reply || reply.intent) return reply;
  const asBlocks = (text: string): Block[] => [
    { kind: "paragraph", source: 0, spans: [{ text, marked: false }] },
  ];
  const blocks = reply.status === "answered" && reply.tier === "quote" ? asBlocks(reply.text) : [];
  const nearest = reply.nearest.map((each) => ({ ...each, blocks: asBlocks(each.text) }));
  return { ...reply, intent: "question", blocks, nearest };
}

export class Conversation extends Observable {
  exchanges: Exchange[] = [];
  pageLang = "en";
  readonly #queue = new Queue();
  #lastId = 0;

  /** Restores this tab's conversation, which lasts across the site's pages. */
  constructor(
    private readonly services: PanelServices,
    private readonly site: string,
  ) {
    super();
    // The memory may have been erased in another tab, while this one had no panel.
    if (
      readSetting("localStorage", site, "erased") !== readSetting("sessionStorage", site, "erased")
    ) {
      this.#save();
    }
    const saved: SavedExchange[] = JSON.parse(
      readSetting("sessionStorage", site, "conversation") ?? "[]",
    );
    for (const each of saved) {
      Object.assign(this.#add(each.question), each, {
        reply: upgradeSavedReply(each.reply),
        state: "done",
      });
    }
  }

  get busy(): boolean {
    return this.exchanges.some(({ state }) => state === "searching" || state === "writing");
  }

  /** The visitor's language, once a reply has shown it. */
  get lang(): string | undefined {
    return this.exchanges.findLast(({ reply }) => reply)?.reply?.lang;
  }

  ask(question: string, options: AskOptions = {}): Promise<Reply> {
    const exchange = this.#add(question, options);
    this.services.forms.showResult(undefined);
    this.changed();
    return this.#queue.add(() => this.#answer(exchange));
  }

  /** Stops any answer that is being written, so that the new question need not wait. */
  askNow(question: string, options?: AskOptions): void {
    for (const { state, stopper } of this.exchanges) if (state === "writing") stopper.abort();
    this.ask(question, options);
  }

  retry(exchange: Exchange): void {
    this.exchanges = this.exchanges.filter((other) => other !== exchange);
    this.askNow(exchange.question, exchange.options);
  }

  /** Once for each exchange, unless it could not be sent. */
  async giveFeedback(exchange: Exchange, feedback: Rating | "gap"): Promise<void> {
    const { question, reply } = exchange;
    const { events } = this.services;
    if (exchange.feedback || !reply) return;
    this.#update(exchange, { feedback });
    const sending =
      feedback === "gap" ? events.sendGap(question, reply.lang) : events.rate(feedback);
    if (!(await sending)) this.#update(exchange, { feedback: undefined });
  }

  stop(): void {
    for (const { stopper } of this.exchanges) stopper.abort(new Error("The visitor stopped it."));
  }

  clear(): void {
    this.stop();
    this.services.memory.forget(this.exchanges.map(({ question }) => question));
    this.exchanges = [];
    this.services.forms.showResult(undefined);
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
    const saved = this.exchanges.flatMap(
      ({ question, reply, reference, form, feedback }): SavedExchange[] =>
        reply
          ? [
              {
                question,
                reply: { ...reply, evidence: [], vector: null },
                reference,
                form,
                feedback,
              },
            ]
          : [],
    );
    saveSetting(
      "sessionStorage",
      this.site,
      "conversation",
      JSON.stringify(saved.slice(-TURNS_SAVED)),
    );
    const erased = readSetting("localStorage", this.site, "erased");
    saveSetting("sessionStorage", this.site, "erased", erased ?? undefined);
  }

  #update(exchange: Exchange, change: Partial<Exchange>): void {
    Object.assign(exchange, change);
    this.#save();
    this.changed();
  }

  async #answer(exchange: Exchange): Promise<Reply> {
    const { question, options, stopper } = exchange;
    const { history = this.#history(), lang } = options;
    const update = (change: Partial<Exchange>) => this.#update(exchange, change);
    const { forms, events } = this.services;
    const earlier = this.exchanges[this.exchanges.indexOf(exchange) - 1]?.form;
    try {
      const { trace, ...reply } = await ask(
        this.services,
        { question, history, lang, page_lang: this.pageLang, remembered: !options.history },
        {
          signal: stopper.signal,
          onQuote: (reply) => update({ reply }),
          onWriting: () => update({ state: "writing" }),
          onReference: (reference) => update({ reference }),
        },
      );
      // A failure to offer a form must not lose the reply.
      const form = await forms
        .offer(question, reply, earlier, stopper.signal)
        .catch(() => undefined);
      update({ reply, form, state: "done" });
      // A request that a form serves is not reported as unanswered: it holds personal details.
      events.reportOutcome(question, form ? { ...reply, status: "answered" } : reply);
      return options.trace ? { ...reply, trace } : reply;
    } catch (error) {
      update({ error, state: stopper.signal.aborted ? "stopped" : "failed" });
      throw error;
    }
  }

  #history(): Turn[] {
    return this.exchanges
      .flatMap(({ question, reply }) =>
        reply?.intent === "question"
          ? [{ question, answer: reply.status === "answered" ? reply.text : "" }]
          : [],
      )
      .slice(-TURNS_SENT);
  }
}
