/** One wllama worker with a model in it, watched so that no failure leaves a caller waiting. */

import { type LoadModelParams, Wllama, WllamaAbortError, WllamaError } from "@wllama/wllama";
import { untilAborted } from "../../../shared/abort";
import { errorMessage } from "../../../shared/errors";
import { EngineError, importOrFail } from "../../errors";
import type { Device } from "../engine";

/** A batch is the step between chances to stop, and the CPU reads only a few tokens a second. */
const PARAMS: Record<Device, LoadModelParams> = {
  gpu: { n_gpu_layers: 999, n_batch: 512, n_ubatch: 512 },
  cpu: { n_gpu_layers: 0, n_batch: 16, n_ubatch: 16 },
};

/** A worker that is killed raises no event, so a long silence counts as its death. */
const SILENCE_LIMIT_S = 120;

/**
 * Added to the worker's script. wllama hangs when Emscripten aborts with a reason that is not a
 * string, or when a GPU callback throws. Helper threads have no `onAbort`.
 */
const REPORT_FAILURES = `
  if (Module.onAbort) {
    const report = Module.onAbort;
    Module.onAbort = (reason) => report(String(reason));
    addEventListener("unhandledrejection", (event) => report(String(event.reason)));
  }`;

/** wllama cannot send the score of a token that is only part of a character. */
export class SplitCharacterError extends Error {}

export class Runtime {
  readonly #end = new AbortController();
  /** Aborts when the worker has stopped. */
  readonly signal = this.#end.signal;
  readonly #wllama: Wllama;
  #silentSeconds = 0;
  #onGpu = false;
  #firstError = "";

  constructor() {
    const log = (...parts: unknown[]) => this.#read(parts[0]);
    const error = (...parts: unknown[]) => this.#readError(parts[0]);
    this.#wllama = new Wllama({ default: "." }, { logger: { debug: log, log, warn: log, error } });
  }

  async load(blobs: Blob[], context: number, device: Device): Promise<void> {
    // This only asks which build the browser needs: the resources are replaced below.
    this.#wllama.setCompat({ wasm: ".", worker: "." }, "firefox_safari");
    const { compat } = this.#wllama.getWorkerResources();
    const build = compat ? import("./build-compat") : import("./build");
    const { wasm, glue } = (await importOrFail(build)).default;
    const resources = {
      wasmPath: wasm,
      jsPath: { code: glue + REPORT_FAILURES },
      compat,
    };
    this.#wllama.getWorkerResources = () => resources;

    // wllama takes half of the cores, which on two is a single thread.
    const cores = navigator.hardwareConcurrency;
    const n_threads = Math.max(Math.min(2, cores), Math.floor(cores / 2));
    const params = {
      ...PARAMS[device],
      n_threads,
      n_ctx: context,
      n_parallel: 1,
      flash_attn: true,
    };
    await this.run((wllama) => wllama.loadModel(blobs, params));
    // wllama reports success whatever llama.cpp made of the file.
    if (!this.#wllama.getLoadedContextInfo().n_vocab) {
      throw new EngineError("crashed", `The model did not load: ${this.#firstError}`);
    }
    if (device === "gpu" && !this.#onGpu) {
      throw new EngineError("gpu-lost", "The GPU did not take the model.");
    }
  }

  /** `work` calls `alive` on each sign of progress. A refused request leaves the worker usable. */
  async run<T>(work: (wllama: Wllama, alive: () => void) => Promise<T>): Promise<T> {
    const { signal } = this;
    signal.throwIfAborted();
    const alive = () => {
      this.#silentSeconds = 0;
    };
    alive();
    this.#firstError = "";
    // Ticks are counted, not clock time, which also passes while a laptop sleeps.
    const watchdog = setInterval(() => {
      if (++this.#silentSeconds > SILENCE_LIMIT_S) this.#crash("its worker does not answer");
    }, 1000);
    try {
      return await untilAborted(work(this.#wllama, alive), signal);
    } catch (error) {
      signal.throwIfAborted();
      if (error instanceof WllamaAbortError) throw error;
      if (error instanceof WllamaError && error.type === "inference_error") throw error;
      // An exception in llama.cpp is logged, and reaches wllama only as an unreadable reply.
      if (this.#firstError.includes("invalid UTF-8"))
        throw new SplitCharacterError(this.#firstError);
      this.#crash(this.#firstError || errorMessage(error));
      throw signal.reason;
    } finally {
      clearInterval(watchdog);
    }
  }

  /** Free the worker. Waiting and later calls reject with the first reason given. */
  stop(reason: unknown): void {
    this.#end.abort(reason);
    void this.#wllama.exit();
  }

  #crash(cause: string): void {
    const fault = cause.includes("ggml_webgpu") ? "gpu-lost" : "crashed";
    this.stop(new EngineError(fault, `The model stopped: ${cause}`));
  }

  /** llama.cpp's log is the only place that tells where the weights went. */
  #read(line: unknown): void {
    this.#silentSeconds = 0;
    if (typeof line !== "string") return;
    if (/WebGPU\S* model buffer size/.test(line)) this.#onGpu = true;
    // Without a device, llama.cpp goes on to wait for it or to read zeros from it.
    if (/ggml_webgpu: (Device (lost|error)|.*(timed out|failed))/.test(line)) this.#crash(line);
  }

  #readError(line: unknown): void {
    this.#read(line);
    if (typeof line === "string" && !line.startsWith("Stack trace")) this.#firstError ||= line;
    else if (line instanceof ErrorEvent) this.#crash(line.message);
    else if (line instanceof Event) this.#crash("its worker could not start");
  }
}
