/** Downloads model files, with resuming, a hash check and a lock across tabs. */

import { createSHA256, type IHasher } from "hash-wasm";
import type { ModelFile } from "../../shared/api";
import { errorMessage } from "../../shared/errors";
import { yieldToPage } from "../../shared/yield";
import { EngineError } from "../errors";
import { FileParts } from "./file-parts";
import { isStored } from "./store";

/** Hashing this much takes a few milliseconds, so the page stays responsive. */
const SLICE_SIZE = 2 ** 20;

interface FetchOptions {
  signal: AbortSignal;
  /** What to call the files in the list of stored models. */
  label?: string;
  /** Bytes so far and in all. Not called for files that are already stored. */
  onProgress: (loaded: number, total: number) => void;
}

type OnBytes = (loaded: number) => void;

/** The files' verified contents, in order: from storage, or else downloaded and stored. */
export async function fetchFiles(files: ModelFile[], options: FetchOptions): Promise<Blob[]> {
  const { signal, label = "", onProgress } = options;
  const total = files.reduce((sum, file) => sum + file.size, 0);
  const blobs: Blob[] = [];
  let done = 0;
  for (const file of files) {
    signal.throwIfAborted();
    const parts = await FileParts.open(file);
    await parts.exclusively(signal, async () => {
      if (await isStored([file])) return;
      await parts.label(label);
      await finishDownload(file, parts, signal, (loaded) => onProgress(done + loaded, total));
    });
    blobs.push(parts.blob);
    done += file.size;
  }
  return blobs;
}

async function finishDownload(
  file: ModelFile,
  parts: FileParts,
  signal: AbortSignal,
  onBytes: OnBytes,
) {
  const hasher = await createSHA256();
  onBytes(parts.size);
  try {
    const response = parts.nextSize ? await request(file, parts.size, signal) : null;
    // A server that ignores the range sends the file from its start.
    if (response?.status === 200) await parts.clear();
    await hash(parts.blob, hasher, signal);
    if (response?.body) {
      for await (const part of split(response.body, parts, onBytes)) {
        await hash(await parts.append(part), hasher, signal);
      }
    }
    if (hasher.digest() !== file.sha256) throw new EngineError("corrupt", "its SHA-256 is wrong");
  } catch (error) {
    signal.throwIfAborted();
    const fault = error instanceof EngineError ? error.fault : "download";
    if (fault !== "download") await parts.clear();
    throw new EngineError(fault, `Could not get ${file.url}: ${errorMessage(error)}`);
  }
  await parts.markVerified();
}

async function request(file: ModelFile, offset: number, signal: AbortSignal): Promise<Response> {
  const headers: HeadersInit = offset ? { Range: `bytes=${offset}-` } : {};
  // The HTTP cache would keep a second copy, and serve a corrupt one again.
  const response = await fetch(file.url, { headers, signal, cache: "no-store" });
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return response;
}

/** Regroup the network's chunks into the parts that `parts` expects next. */
async function* split(
  body: ReadableStream<Uint8Array<ArrayBuffer>>,
  parts: FileParts,
  onBytes: OnBytes,
) {
  const reader = body.getReader();
  // Making one blob of a whole part would hold up the page.
  let pieces: Blob[] = [];
  let filled = 0;
  try {
    for (let read = await reader.read(); !read.done; read = await reader.read()) {
      for (let chunk = read.value; chunk.length; ) {
        if (!parts.nextSize) throw new EngineError("corrupt", "it is longer than it should be");
        const taken = chunk.subarray(0, Math.min(SLICE_SIZE, parts.nextSize - filled));
        pieces.push(new Blob([taken]));
        filled += taken.length;
        chunk = chunk.subarray(taken.length);
        onBytes(parts.size + filled);
        await yieldToPage();
        if (filled < parts.nextSize) continue;
        yield new Blob(pieces);
        pieces = [];
        filled = 0;
      }
    }
  } finally {
    reader.cancel().catch(() => undefined);
  }
  if (parts.nextSize) throw new Error("it ended early");
}

/** Reads back what was kept, which also shows whether the browser had room for it. */
async function hash(blob: Blob, hasher: IHasher, signal: AbortSignal): Promise<void> {
  for (let start = 0; start < blob.size; start += SLICE_SIZE) {
    signal.throwIfAborted();
    const slice = blob.slice(start, start + SLICE_SIZE);
    const bytes = await slice.arrayBuffer().catch(() => {
      throw new EngineError("storage", "the browser has no room for it");
    });
    hasher.update(new Uint8Array(bytes));
  }
}
