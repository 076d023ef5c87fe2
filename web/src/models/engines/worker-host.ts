/** Runs an engine inside a worker, for `worker-engine.ts`. */

import { errorMessage } from "../../shared/errors";
import { EngineError, type EngineFault, UnsupportedError } from "../errors";
import {
  type ChatMessage,
  estimateTokens,
  type Generation,
  type OnText,
  type Prompt,
} from "./engine";

export interface LoadRequest {
  /** The model's verified files, by name. */
  files: Map<string, Blob>;
  /** The URL of the engine's own files. */
  folder: string;
  context: number;
}

export interface HostedModel {
  /** Once aborted, it must settle as soon as it is free for the next call. */
  generate(prompt: Prompt, signal: AbortSignal, onText?: OnText): Promise<Generation>;
  /** Without it, tokens are estimated from the text's length. */
  countTokens?(messages: ChatMessage[]): number;
}

export type Request =
  | ({ type: "load" } & LoadRequest)
  | { type: "generate"; prompt: Prompt; streamed: boolean }
  | { type: "count"; messages: ChatMessage[] };

export type ToWorker = Request | { type: "cancel" };

export type FromWorker =
  | { type: "alive" }
  | { type: "text"; piece: string }
  | { type: "done"; result: unknown }
  | { type: "refused" | "unsupported"; message: string }
  | { type: "dead"; fault: EngineFault; message: string };

const HEARTBEAT_MS = 5000;
const send = (message: FromWorker) => postMessage(message);

export function hostEngine(load: (what: LoadRequest) => Promise<HostedModel>): void {
  let model: HostedModel;
  let stopper = new AbortController();
  watchGpu();
  addEventListener("unhandledrejection", ({ reason }) => {
    if (reason instanceof WebAssembly.RuntimeError) send(death(reason));
  });

  async function answer(request: Request): Promise<unknown> {
    switch (request.type) {
      case "load":
        model = await load(request);
        return undefined;
      case "count":
        return (model.countTokens ?? estimateTokens)(request.messages);
      case "generate": {
        const onText = (piece: string) => send({ type: "text", piece });
        return model.generate(
          request.prompt,
          stopper.signal,
          request.streamed ? onText : undefined,
        );
      }
    }
  }

  self.onmessage = async ({ data }: MessageEvent<ToWorker>) => {
    if (data.type === "cancel") return stopper.abort();
    stopper = new AbortController();
    const heartbeat = setInterval(() => send({ type: "alive" }), HEARTBEAT_MS);
    try {
      send({ type: "done", result: await answer(data) });
    } catch (error) {
      const fatal = error instanceof EngineError || error instanceof WebAssembly.RuntimeError;
      if (error instanceof UnsupportedError) send({ type: "unsupported", message: error.message });
      else if (fatal || data.type === "load") send(death(error));
      else send({ type: "refused", message: errorMessage(error) });
    } finally {
      clearInterval(heartbeat);
    }
  };
}

const death = (error: unknown): FromWorker => ({
  type: "dead",
  fault: error instanceof EngineError ? error.fault : "crashed",
  message: errorMessage(error),
});

/** The SDKs hide their GPU device and do not report its loss, so this watches every device. */
function watchGpu(): void {
  if (!("GPUAdapter" in globalThis)) return;
  const { requestDevice } = GPUAdapter.prototype;
  GPUAdapter.prototype.requestDevice = async function (descriptor) {
    const device = await requestDevice.call(this, descriptor);
    device.lost.then(({ message }) => send({ type: "dead", fault: "gpu-lost", message }));
    return device;
  };
}
