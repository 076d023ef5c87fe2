/** The host page's side of the panel: its iframe, the handshake and the calls in flight. */

import type { Reply } from "../shared/api";
import { type AskOptions, HELLO, type HostRequest, type ToHost, type ToPanel } from "./protocol";

// A refused frame fires "load" like any other, so silence is the only sign of failure.
const SILENCE_AFTER_LOAD_MS = 2000;
const SILENCE_MS = 30_000;

export class PanelFrame {
  readonly element = document.createElement("iframe");
  /** Rejects if the panel does not load. */
  readonly ready: Promise<MessagePort>;
  readonly #calls = new Map<number, [(reply: Reply) => void, (error: Error) => void]>();
  #lastId = 0;

  constructor(server: string, site: string, onRequest: (request: HostRequest) => void) {
    const query = new URLSearchParams({ site });
    this.element.src = `${server}/panel?${query}#${location.origin}`;
    this.element.allow = "cross-origin-isolated; language-model; clipboard-write";
    this.ready = new Promise((resolve, reject) => {
      const listening = new AbortController();
      const giveUp = () => {
        listening.abort();
        reject(
          new Error(
            `Tabside: the panel did not load. Check that ${server} is up, has a site named ` +
              `"${site}" and allows ${location.origin}, and that this page's frame-src allows it.`,
          ),
        );
      };
      const onHello = ({ source, origin, data, ports: [port] }: MessageEvent) => {
        if (source !== this.element.contentWindow || origin !== new URL(server).origin) return;
        if (data !== HELLO || !port) return;
        listening.abort();
        port.onmessage = ({ data }: MessageEvent<ToHost>) =>
          "id" in data ? this.#settle(data) : onRequest(data);
        resolve(port);
      };
      addEventListener("message", onHello, { signal: listening.signal });
      this.element.onload = () => setTimeout(giveUp, SILENCE_AFTER_LOAD_MS);
      setTimeout(giveUp, SILENCE_MS);
    });
  }

  /** Messages wait for the panel and keep their order. `ready` reports a failure to load. */
  send(message: ToPanel): void {
    this.ready.then(
      (port) => port.postMessage(message),
      () => {},
    );
  }

  async ask(question: string, options: AskOptions): Promise<Reply> {
    const port = await this.ready;
    const id = ++this.#lastId;
    return new Promise((resolve, reject) => {
      port.postMessage({ type: "ask", id, question, options } satisfies ToPanel);
      this.#calls.set(id, [resolve, reject]);
    });
  }

  #settle(message: Exclude<ToHost, HostRequest>): void {
    const [resolve, reject] = this.#calls.get(message.id) ?? [];
    this.#calls.delete(message.id);
    if (message.type === "reply") resolve?.(message.reply);
    else reject?.(new Error(`Tabside: ${message.message}`));
  }
}
