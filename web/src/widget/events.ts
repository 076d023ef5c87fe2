/** What the owner learns: counts, and unanswered questions if they keep them. */

import type { Api, Reply } from "../shared/api";
import type { Model } from "./answer-model";

export type Rating = "up" | "down";

export class Reports {
  constructor(
    private readonly api: Api,
    private readonly model: Model,
  ) {}

  /** With `device` privacy, nothing is reported without a click. */
  outcome(question: string, { status, intent, tier, lang }: Reply): void {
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

  /** A report that is lost is no reason to trouble the visitor. */
  #send(happening: object): Promise<boolean> {
    return this.api.post("events", happening, undefined, { keepalive: true }).then(
      () => true,
      () => false,
    );
  }
}
