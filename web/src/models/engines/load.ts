/** Downloads a chat model and starts its engine, whose code is imported on demand. */

import type { Writer } from "../../shared/api";
import { fetchFiles } from "../cache/fetch";
import { importOrFail } from "../errors";
import type { LoadOptions } from "../session";
import { sizeOf } from "../size";
import type { Device, Engine } from "./engine";
import { OnDemandEngine } from "./on-demand";

interface EngineOptions extends LoadOptions {
  device: Device;
  /** The address under which the server has `static/`, if it is not this origin's root. */
  server?: string;
}

/** Rejects with the signal's reason when aborted, and otherwise with an `EngineError`. */
export async function loadEngine(writer: Writer, options: EngineOptions): Promise<Engine> {
  const { signal, onProgress } = options;
  const blobs = await fetchFiles(writer.files, {
    signal,
    label: writer.label,
    onProgress: (loaded, total) => onProgress({ stage: "downloading", loaded, total }),
  });
  const total = sizeOf(writer);
  onProgress({ stage: "starting", loaded: total, total });
  const startEngine = (signal: AbortSignal) => start(writer, blobs, { ...options, signal });
  return new OnDemandEngine(await startEngine(signal), startEngine);
}

async function start(writer: Writer, blobs: Blob[], options: EngineOptions) {
  const { device, signal, server = location.origin } = options;
  if (writer.engine === "prompt-api") {
    return (await importOrFail(import("./prompt-api"))).start(writer, signal);
  }
  if (writer.engine === "wllama") {
    return (await importOrFail(import("./wllama/start"))).start(writer, blobs, device, signal);
  }
  const { startInWorker } = await importOrFail(import("./worker-engine"));
  const folder = new URL(`static/engines/${writer.engine}/`, server).href;
  return startInWorker(
    writer.engine === "litert" ? "classic" : "module",
    folder,
    writer,
    blobs,
    signal,
  );
}
