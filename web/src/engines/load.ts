/** From a writer's profile to a running engine, whose code loads only now. */

import type { Writer } from "../api";
import { fetchFiles } from "./cache";
import type { Engine, LoadProgress } from "./engine";
import { importOrFail } from "./faults";

export type Device = "gpu" | "cpu";

export interface LoadOptions {
  device: Device;
  signal: AbortSignal;
  onProgress: (progress: LoadProgress) => void;
}

/** Rejects with the signal's reason when aborted, and otherwise with an `EngineError`. */
export async function loadEngine(writer: Writer, options: LoadOptions): Promise<Engine> {
  const { device, signal, onProgress } = options;
  const { start } = await importOrFail(import("./wllama"));
  const blobs = await fetchFiles(writer.files, {
    signal,
    onProgress: (loaded, total) => onProgress({ stage: "downloading", loaded, total }),
  });
  const total = blobs.reduce((sum, blob) => sum + blob.size, 0);
  onProgress({ stage: "starting", loaded: total, total });
  return start(writer, blobs, device, signal);
}

export function sizeOf(writer: Writer): number {
  return writer.files.reduce((sum, file) => sum + file.size, 0);
}
