/** Lists, finds and deletes the model files kept in the origin's private file system. */

import type { ModelFile } from "../../shared/api";

/**
 * Each file has a folder in here, named by its SHA-256. The folder holds the file in numbered
 * parts, a label that names its model and, once the hash has been checked, an empty marker.
 */
export const MODELS = "tabside-models";
export const VERIFIED = "verified";
export const LABEL = "label";

export async function isStored(files: ModelFile[]): Promise<boolean> {
  try {
    for (const file of files) await (await openFolder(file)).getFileHandle(VERIFIED);
    return true;
  } catch {
    return false;
  }
}

export interface StoredModel {
  label: string;
  size: number;
  hashes: string[];
}

/** Unfinished downloads count too, and so do models that the site no longer offers. */
export async function storedModels(): Promise<StoredModel[]> {
  const found = new Map<string, StoredModel>();
  try {
    for await (const folder of (await openModels()).values()) {
      if (folder.kind !== "directory") continue;
      const files: File[] = [];
      for await (const each of folder.values())
        if (each.kind === "file") files.push(await each.getFile());
      const label = (await files.find(({ name }) => name === LABEL)?.text()) ?? "";
      const model = found.get(label) ?? { label, size: 0, hashes: [] };
      model.hashes.push(folder.name);
      for (const { size } of files) model.size += size;
      found.set(label, model);
    }
  } catch {
    // There is no storage, or another tab is changing it.
  }
  return [...found.values()];
}

/** Delete one stored model, or all of them. */
export async function deleteStored(only?: StoredModel): Promise<void> {
  const models = await openModels().catch(() => null);
  if (!models) return;
  const parent = only ? models : await navigator.storage.getDirectory();
  for (const name of only?.hashes ?? [MODELS]) await parent.removeEntry(name, { recursive: true });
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
