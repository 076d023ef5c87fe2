/** Takes calls from an MCP client that has this tab's code. */

import type { Assistant, Call } from "../actions/types";
import { type Api, ApiError } from "../shared/api";
import { describe } from "../shared/errors";
import { Observable } from "../shared/observable";
import type { Notices } from "./notices";

const RETRY_MS = 2000;

interface Link {
  code: string;
  secret: string;
  closer: AbortController;
}

export class Pairing extends Observable {
  /** Whether a client has called since the code was made. */
  used = false;
  #link?: Link;

  constructor(
    private readonly api: Api,
    private readonly assistant: Assistant,
    private readonly notices: Notices,
  ) {
    super();
    addEventListener("pagehide", () => this.close());
  }

  get code(): string | undefined {
    return this.#link?.code;
  }

  async open(): Promise<void> {
    if (this.#link) return;
    const given = await this.api.post<Omit<Link, "closer">>("studio/tabs", {});
    this.close();
    this.#link = { ...given, closer: new AbortController() };
    this.changed();
    void this.#listen(this.#link);
  }

  close(): void {
    if (!this.#link) return;
    this.#link.closer.abort();
    this.#post(this.#link, "close", {}, { keepalive: true, signal: null }).catch(() => {});
    this.#link = undefined;
    this.used = false;
    this.changed();
  }

  /** The server hands over a call only when it is claimed, which a frozen tab cannot do. */
  async #listen(link: Link): Promise<void> {
    while (!link.closer.signal.aborted) {
      try {
        await this.#post(link, "wait");
        const calls = await this.#post<Record<string, Call>>(link, "claim");
        for (const [id, call] of Object.entries(calls))
          this.#answer(link, id, call).catch(() => {});
      } catch (error) {
        if (error instanceof ApiError && error.status < 500) {
          this.notices.warn(`The connection has ended. ${describe(error)}`);
          this.close();
        }
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      }
    }
  }

  async #answer(link: Link, id: string, call: Call): Promise<void> {
    const outcome = await this.assistant.run([call]);
    const [said] = outcome.results;
    if (typeof said === "string") this.notices.tell(said);
    this.used = true;
    this.changed();
    await this.#post(link, `results/${id}`, outcome);
  }

  #post<T>(
    { code, secret, closer }: Link,
    route: string,
    body = {},
    init?: RequestInit,
  ): Promise<T> {
    const more = { headers: { secret }, ...init };
    return this.api.post(`studio/tabs/${code}/${route}`, body, closer.signal, more);
  }
}
