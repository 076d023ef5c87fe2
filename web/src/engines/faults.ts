/** Turning the browser's failures and cancellations into what an engine promises. */

import { EngineError } from "./engine";

export function describe(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Code that loads on demand can fail to arrive, like the model itself. */
export function importOrFail<T>(module: Promise<T>): Promise<T> {
  return module.catch((error) => {
    throw new EngineError("download", `Could not load the engine: ${describe(error)}`);
  });
}

/** Rejects with the signal's reason at once, without waiting for the work to wind down. */
export function untilAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}

/** `AbortSignal.any`, which some of the supported browsers lack. */
export function anySignal(...signals: AbortSignal[]): AbortSignal {
  const any = new AbortController();
  for (const signal of signals) {
    if (signal.aborted) any.abort(signal.reason);
    signal.addEventListener("abort", () => any.abort(signal.reason), { signal: any.signal });
  }
  return any.signal;
}
