/** Downloads a chat model and starts the engine that suits it. */

import type { Writer } from "../../shared/api";
import { fetchFiles } from "../cache/download";
import { encoderFiles } from "../encoders/protocol";
import { EngineError, importOrFail, UnsupportedError } from "../errors";
import type { LoadOptions } from "../session";
import { sizeOf } from "../size";
import { withoutVerifier } from "../without-verifier";
import type { Device, Engine } from "./engine";
import { OnDemandEngine } from "./on-demand";
import { start as startBuiltIn } from "./prompt-api";
import { startInWorker } from "./worker-engine";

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
  const startEngine = (signal: AbortSignal) =>
    startWithVerifier(writer, blobs, { ...options, signal });
  return new OnDemandEngine(await startEngine(signal), startEngine);
}

async function startWithVerifier(
  writer: Writer,
  blobs: Blob[],
  options: EngineOptions,
): Promise<Engine> {
  if (!writer.verifier) return start(writer, blobs, options);
  const { urls, frame } = writer.verifier;
  const own = withoutVerifier(writer);
  const files = encoderFiles(
    urls,
    new Map(urls.map((url, at) => [url, blobs.at(at - urls.length)])),
  );
  const { Verifier } = await importOrFail(import("../encoders/verifier"));
  // No GPU has been checked for the browser's own model.
  const device = writer.engine === "prompt-api" ? "cpu" : options.device;
  const starting = [
    start(own, blobs.slice(0, -urls.length), options),
    Verifier.load(files, frame, device, options.signal),
  ] as const;
  const close = async () => {
    await Promise.allSettled(starting.map(async (each) => (await each).close()));
  };
  const [engine, verifier] = await Promise.all(starting).catch((error) => {
    void close();
    throw error;
  });
  return {
    writer,
    fallback: engine.fallback,
    generate: (prompt, signal, onText) => engine.generate(prompt, signal, onText),
    countTokens: (messages) => engine.countTokens(messages),
    verify: (claim, signal) => verifier.verify(claim, signal),
    close,
  };
}

async function start(writer: Writer, blobs: Blob[], options: EngineOptions): Promise<Engine> {
  const { device, signal, server = location.origin } = options;
  if (writer.engine === "prompt-api") return startBuiltIn(writer, signal);
  const inWorker = (name: string) => {
    const folder = new URL(`static/engines/${name}/`, server).href;
    return startInWorker(name === "litert" ? "classic" : "module", folder, writer, blobs, signal);
  };
  const inWllama = async (fallback?: string) =>
    (await importOrFail(import("./wllama/start"))).start(writer, blobs, device, signal, fallback);

  if (writer.engine !== "gguf") return inWorker(writer.engine);
  if (device === "cpu") return inWllama();
  return inWorker("webgpu").catch((error) => {
    if (!(error instanceof UnsupportedError)) throw error;
    const fallback = `Tabside's engine cannot run ${writer.label}, because ${error.message}.`;
    console.warn(fallback, "wllama takes its place.");
    return inWllama(fallback).catch((second) => {
      if (!(second instanceof EngineError)) throw second;
      throw new EngineError(second.fault, `${fallback} Nor can wllama. ${second.message}`);
    });
  });
}
