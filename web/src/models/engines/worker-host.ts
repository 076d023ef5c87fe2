/** Runs an SDK inside a worker, for `worker-engine.ts`. */

import { errorMessage } from "../../shared/errors";
import type { EngineFault } from "../errors";
import type { Generation, Prompt } from "./engine";

export interface LoadRequest {
  /** The model's verified files, by name. */
  files: Map<string, Blob>;
  /** The URL of the engine's own files. */
  folder: string;
  context: number;
}

/** Once aborted, it must settle as soon as the SDK is free for the next call. */
export type Generate = (prompt: Prompt, signal: AbortSignal) => Promise<Generation>;

export type ToWorker =
  ({ type: "load" } & LoadRequest) | { type: "generate"; prompt: Prompt } | { type: "cancel" };

export type FromWorker =
  | { type: "alive" }
  | { type: "done"; generation: Generation }
  | { type: "refused"; message: string }
  | { type: "dead"; fault: EngineFault; message: string };

const HEARTBEAT_MS = 5000;
const send = (message: FromWorker) => postMessage(message);

export function hostEngine(load: (what: LoadRequest) => Promise<Generate>): void {
  let generate: Generate | undefined;
  let stopper = new AbortController();
  const die = (error: unknown) =>
    send({ type: "dead", fault: "crashed", message: errorMessage(error) });
  watchGpu();
  addEventListener("unhandledrejection", ({ reason }) => {
    if (reason instanceof WebAssembly.RuntimeError) die(reason);
  });

  self.onmessage = async ({ data }: MessageEvent<ToWorker>) => {
    if (data.type === "cancel") return stopper.abort();
    stopper = new AbortController();
    const heartbeat = setInterval(() => send({ type: "alive" }), HEARTBEAT_MS);
    try {
      if (data.type === "load") generate = await load(data);
      const generation =
        data.type === "generate" && (await generate?.(data.prompt, stopper.signal));
      send({ type: "done", generation: generation || { text: "" } });
    } catch (error) {
      if (data.type === "load" || error instanceof WebAssembly.RuntimeError) die(error);
      else send({ type: "refused", message: errorMessage(error) });
    } finally {
      clearInterval(heartbeat);
    }
  };
}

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
