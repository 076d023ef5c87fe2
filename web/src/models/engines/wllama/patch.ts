/** Code that runs inside wllama's worker, to set what its options do not reach. */

interface EmscriptenModule {
  wasmMemory: WebAssembly.Memory;
  onAbort?: (reason: unknown) => void;
  postRun?: () => void;
}

/** Emscripten's glue code, followed by the patch and by calls of `extras`. */
export function patched(glue: string, extras: (() => void)[]): string {
  return `${glue}\n;${[patch, ...extras].map((each) => `(${each})(Module);`).join("")}`;
}

/** Sent as source text, so it can use nothing else from this file. */
function patch(module: EmscriptenModule): void {
  const report = module.onAbort;
  // A helper thread has no handlers, and shares the memory that the first thread patches.
  if (!report) return;

  // wllama hangs on a reason that is not a string, and on a failure in a GPU callback.
  module.onAbort = (reason) => report(String(reason));
  addEventListener("unhandledrejection", (event) => report(String(event.reason)));

  // llama.cpp copies the KV state of each replaced prompt to the heap, up to `cache_ram_mib`.
  // That is 8192, twice what wasm can hold, so a long session ends in a crash. Zero turns the
  // copies off and keeps the reuse of the last prompt's prefix. wllama has no option for it, so
  // it is set in memory, where it ends this run of the defaults of `common_params`.
  const defaults = [3600, 3600, 30, -1, 0, 257, 32, 0, 8192, 8192];
  module.postRun = () => {
    const words = new Int32Array(module.wasmMemory.buffer, 0, 2 ** 22);
    const start = words.findIndex(
      (word, at) => word === defaults[0] && defaults.every((value, i) => words[at + i] === value),
    );
    if (start < 0) report("cache_ram_mib was not found in this build of wllama");
    else words[start + defaults.length - 1] = 0;
  };
}
