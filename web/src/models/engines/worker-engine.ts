/** An engine that runs in a worker of ours. `worker-host.ts` is the other end. */

import { untilAborted } from "../../shared/abort";
import type { Writer } from "../../shared/api";
import { Queue } from "../../shared/queue";
import { EngineError, UnsupportedError } from "../errors";
import { spawnWorker } from "../spawn-worker";
import type { ChatMessage, Engine, Generation, OnText, Prompt } from "./engine";
import type { FromWorker, Request, ToWorker } from "./worker-host";

/** A worker that is killed raises no event, so a long silence counts as its death. */
const SILENCE_LIMIT_S = 120;

export async function startInWorker(
  type: WorkerType,
  folder: string,
  writer: Writer,
  blobs: Blob[],
  signal: AbortSignal,
): Promise<Engine> {
  signal.throwIfAborted();
  const engine = new WorkerEngine(writer, spawnWorker(new URL("worker.js", folder), type));
  const names = writer.files.map(({ url }) => url.replace(/.*\//, ""));
  const files = new Map(names.map((name, at) => [name, blobs[at] as Blob]));
  try {
    await untilAborted(
      engine.call({ type: "load", files, folder, context: writer.context }),
      signal,
    );
    return engine;
  } catch (error) {
    await engine.close();
    throw error;
  }
}

class WorkerEngine implements Engine {
  readonly #end = new AbortController();
  readonly #worker: Worker;
  readonly #queue = new Queue();
  #settle?: (message: FromWorker) => void;
  #onText?: OnText;
  #silentSeconds = 0;

  constructor(
    readonly writer: Writer,
    worker: Worker,
  ) {
    this.#worker = worker;
    worker.onerror = ({ message }) => this.#stop("crashed", message || "its worker did not start");
    worker.onmessage = ({ data }: MessageEvent<FromWorker>) => {
      this.#silentSeconds = 0;
      if (data.type === "dead") this.#stop(data.fault, data.message);
      else if (data.type === "text") this.#onText?.(data.piece);
      else if (data.type !== "alive") this.#settle?.(data);
    };
  }

  /** An aborted request holds the queue until the worker has finished with it. */
  generate(prompt: Prompt, signal: AbortSignal, onText?: OnText): Promise<Generation> {
    const result = this.#queue.add(() => {
      signal.throwIfAborted();
      const cancel = () => this.#worker.postMessage({ type: "cancel" } satisfies ToWorker);
      signal.addEventListener("abort", cancel);
      this.#onText = (piece) => signal.aborted || onText?.(piece);
      const { messages, maxTokens, schema, grammar, scored } = prompt;
      return this.call<Generation>({
        type: "generate",
        prompt: { messages, maxTokens, schema, grammar, scored },
        streamed: Boolean(onText),
      }).finally(() => signal.removeEventListener("abort", cancel));
    });
    return untilAborted(result, signal);
  }

  countTokens(messages: ChatMessage[]): Promise<number> {
    return this.#queue.add(() => this.call({ type: "count", messages }));
  }

  async close(): Promise<void> {
    this.#stop("crashed", "it was closed");
  }

  async call<Result>(request: Request): Promise<Result> {
    this.#end.signal.throwIfAborted();
    const reply = new Promise<FromWorker>((resolve) => {
      this.#settle = resolve;
    });
    this.#silentSeconds = 0;
    const watchdog = setInterval(() => {
      if (++this.#silentSeconds > SILENCE_LIMIT_S)
        this.#stop("crashed", "its worker does not answer");
    }, 1000);
    this.#worker.postMessage(request);
    const data = await untilAborted(reply, this.#end.signal).finally(() => clearInterval(watchdog));
    if (data.type === "done") return data.result as Result;
    const message = "message" in data ? data.message : "";
    throw data.type === "unsupported" ? new UnsupportedError(message) : new Error(message);
  }

  #stop(fault: EngineError["fault"], cause: string): void {
    this.#end.abort(new EngineError(fault, `The model stopped: ${cause}`));
    this.#worker.terminate();
  }
}
