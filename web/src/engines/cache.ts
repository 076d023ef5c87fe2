/**
 * Model files kept in the origin's private file system, for pages and workers alike.
 *
 * Each file has a folder named by its SHA-256. The folder holds the file in numbered parts and,
 * once their hash has been checked, an empty marker.
 */

import type { ModelFile } from "../api";
import { importOrFail } from "./faults";

const MODELS = "tabside-models";
export const VERIFIED = "verified";

export interface FetchOptions {
  signal: AbortSignal;
  /** Bytes so far and in all. Not called for files that are already stored. */
  onProgress: (loaded: number, total: number) => void;
}

/** The files' verified contents, in order: from storage, or else downloaded and stored. */
export async function fetchFiles(files: ModelFile[], options: FetchOptions): Promise<Blob[]> {
  const { obtainAll } = await importOrFail(import("./download"));
  return obtainAll(files, options);
}

export async function isStored(files: ModelFile[]): Promise<boolean> {
  try {
    for (const file of files) await (await openFolder(file)).getFileHandle(VERIFIED);
    return true;
  } catch {
    return false;
  }
}

/** Delete every stored model, and any unfinished download. */
export async function forget(): Promise<void> {
  const models = await openModels().catch(() => null);
  if (!models) return;
  await (await navigator.storage.getDirectory()).removeEntry(MODELS, { recursive: true });
}

/** Rejects where the folder is missing or the browser blocks storage. */
export async function openFolder(
  file: ModelFile,
  options?: FileSystemGetDirectoryOptions,
): Promise<FileSystemDirectoryHandle> {
  return (await openModels(options)).getDirectoryHandle(file.sha256, options);
}

async function openModels(options?: FileSystemGetDirectoryOptions) {
  return (await navigator.storage.getDirectory()).getDirectoryHandle(MODELS, options);
}
