/** Takes calls from an MCP client that has this tab's code. */

import type { Assistant, Call } from "../actions/types";
import { type Api, ApiError } from "../shared/api";
import { errorMessage } from "../shared/errors";
import { Observable } from "../shared/observable";
import type { Notices } from "./notices";

const RETRY_MS = 2000;

interface Connection {
  code: string;
  secret: string;
  closer: AbortController;
}

export class Pairing extends Observable {
  /** Whether a client has called since the code was made. */
  used = false;
  #connection?: Connection;

  constructor(
    private readonly api: Api,
    private readonly assistant: Assistant,
    private readonly notices: Notices,
  ) {
    super();
    addEventListener("pagehide", () => this.close());
  }

  get code(): string | undefined {
    return this.#connection?.code;
  }

  async open(): Promise<void> {
    if (this.#connection) return;
    const tab = await this.api.postJson<Omit<Connection, "closer">>("studio/tabs", {});
    this.close();
    this.#connection = { ...tab, closer: new AbortController() };
    this.changed();
    void this.#listen(this.#connection);
  }

  close(): void {
    if (!this.#connection) return;
    this.#connection.closer.abort();
    this.#post(this.#connection, "close", {}, { keepalive: true, signal: null }).catch(() => {});
    this.#connection = undefined;
    this.used = false;
    this.changed();
  }

  /** The server hands over a call only when it is claimed, which a frozen tab cannot do. */
  async #listen(connection: Connection): Promise<void> {
    while (!connection.closer.signal.aborted) {
      try {
        await this.#post(connection, "wait");
        const calls = await this.#post<Record<string, Call>>(connection, "claim");
        for (const [id, call] of Object.entries(calls))
          this.#answer(connection, id, call).catch(() => {});
      } catch (error) {
        if (error instanceof ApiError && error.status < 500) {
          this.notices.warn(`The connection has ended. ${errorMessage(error)}`);
          this.close();
        }
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      }
    }
  }

  async #answer(connection: Connection, id: string, call: Call): Promise<void> {
    const outcome = await this.assistant.run([call]);
    const [said] = outcome.results;
    if (typeof said === "string") this.notices.inform(said);
    this.used = true;
    this.changed();
    await this.#post(connection, `results/${id}`, outcome);
  }

  #post<T>(
    { code, secret, closer }: Connection,
    route: string,
    body = {},
    init?: RequestInit,
  ): Promise<T> {
    const more = { headers: { secret }, ...init };
    return this.api.postJson(`studio/tabs/${code}/${route}`, body, closer.signal, more);
  }
}
