/** Reports counts, ratings and unanswered questions to the site's owner. */

import type { Api, Reply, VisitorEvent } from "../shared/api";
import type { AnswerModel } from "./answer-model";

export type Rating = "up" | "down";

export class EventReporter {
  constructor(
    private readonly api: Api,
    private readonly model: AnswerModel,
  ) {}

  /** With `device` privacy, nothing is reported without a click. */
  reportOutcome(question: string, { status, intent, tier, lang }: Reply): void {
    const { config } = this.model;
    if (config?.privacy !== "standard" || intent !== "question") return;
    const gap = config.gaps && { unanswered: question, lang };
    this.#send(status === "answered" ? { event: tier } : { event: status, ...gap });
  }

  rate(event: Rating): Promise<boolean> {
    return this.#send({ event });
  }

  sendGap(unanswered: string, lang: string): Promise<boolean> {
    return this.#send({ unanswered, lang });
  }

  /** Resolves to whether it was sent. A failure is never shown to the visitor. */
  #send(event: VisitorEvent): Promise<boolean> {
    return this.api.post("events", event, undefined, { keepalive: true }).then(
      () => true,
      () => false,
    );
  }
}
