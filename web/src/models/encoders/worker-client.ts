/** Calls the encoders' worker, one call at a time. Any failure ends the worker. */

import { untilAborted } from "../../shared/abort";
import { Queue } from "../../shared/queue";
import { EngineError } from "../errors";
import { spawnWorker } from "../spawn-worker";
import type { EncoderCall, EncoderReply } from "./protocol";

export class EncoderWorker {
  readonly #worker = spawnWorker(new URL("../encoders.worker.js", import.meta.url), "module");
  readonly #end = new AbortController();
  /** Aborts, with an `EngineError`, when the worker fails or is closed. */
  readonly ended = this.#end.signal;
  readonly #queue = new Queue();
  #resolve?: (values: Float32Array) => void;

  constructor() {
    this.#worker.onerror = ({ message }) =>
      this.close(new EngineError(message ? "crashed" : "download", message || "No worker."));
    this.#worker.onmessage = ({ data }: MessageEvent<EncoderReply>) => {
      if ("values" in data) this.#resolve?.(data.values);
      else if ("lost" in data) this.close(new EngineError("gpu-lost", data.lost));
      else this.close(new EngineError("crashed", data.error));
    };
  }

  /** A call that is aborted before its turn is never made. */
  call(call: EncoderCall, signal: AbortSignal): Promise<Float32Array> {
    const result = this.#queue.add(() => {
      signal.throwIfAborted();
      const answered = new Promise<Float32Array>((resolve) => {
        this.#resolve = resolve;
      });
      this.#worker.postMessage(call);
      return untilAborted(answered, this.ended);
    });
    return untilAborted(result, signal);
  }

  close(reason = new EngineError("crashed", "The model was closed.")): void {
    this.#worker.terminate();
    this.#end.abort(reason);
  }
}
