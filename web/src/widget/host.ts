/** The panel's side of its link to the host page. */

import type { Reply } from "../shared/api";
import type { Appearance } from "./appearance";
import type { FillResult } from "./forms/types";
import {
  type AskOptions,
  HELLO,
  type HostRequest,
  type PanelWidth,
  type ToHost,
  type ToPanel,
} from "./protocol";

export interface PanelHandlers {
  look(look: Appearance, width: PanelWidth): void;
  place(path: string, prefix?: string): void;
  focus(): void;
  filled(result: FillResult): void;
  ask(question: string, options: AskOptions): Promise<Reply>;
}

/**
 * Hands a port to the parent window, provided that it has the origin that the loader named. The
 * server's frame-ancestors decides who may be that parent. Returns a function that sends requests.
 */
export function connectToHost(
  origin: string,
  handlers: PanelHandlers,
): (request: HostRequest) => void {
  const { port1: port, port2 } = new MessageChannel();
  const send = (message: ToHost) => port.postMessage(message);

  async function answer({ id, question, options }: Extract<ToPanel, { type: "ask" }>) {
    try {
      if (typeof question !== "string" || !question.trim()) {
        throw new Error("The question must be a string with some text in it.");
      }
      send({ type: "reply", id, reply: await handlers.ask(question.trim(), options ?? {}) });
    } catch (error) {
      send({ type: "error", id, message: (error as Error).message });
    }
  }

  port.onmessage = ({ data }: MessageEvent<ToPanel>) => {
    if (data.type === "look") handlers.look(data.look, data.width);
    else if (data.type === "place") handlers.place(data.path, data.prefix);
    else if (data.type === "focus") handlers.focus();
    else if (data.type === "filled") handlers.filled(data.result);
    else answer(data);
  };
  parent.postMessage(HELLO, origin, [port2]);
  return send;
}
