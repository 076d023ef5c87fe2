/** Keeps one model file in parts: on disk where the browser allows, or else in memory. */

import type { ModelFile } from "../../shared/api";
import { LABEL, openFolder, VERIFIED } from "./store";
import { writeFile } from "./write";

/** The most that an interrupted download loses, and that a download holds in memory. */
export const PART_SIZE = 8 * 2 ** 20;

export class FileParts {
  readonly #file: ModelFile;
  readonly #folder: FileSystemDirectoryHandle | null;
  #blobs: Blob[] = [];
  #writable = true;
  size = 0;

  private constructor(file: ModelFile, folder: FileSystemDirectoryHandle | null) {
    this.#file = file;
    this.#folder = folder;
  }

  static async open(file: ModelFile): Promise<FileParts> {
    return new FileParts(file, await openFolder(file, { create: true }).catch(() => null));
  }

  /** Run `work` on what is stored so far, while no other tab can touch it. */
  async exclusively<T>(signal: AbortSignal, work: () => Promise<T>): Promise<T> {
    if (!this.#folder) return work();
    return navigator.locks.request(`tabside-model-${this.#file.sha256}`, { signal }, async () => {
      await this.#readStored();
      return work();
    });
  }

  /** How long the next part must be, or zero when the file is whole. */
  get nextSize(): number {
    return Math.min(PART_SIZE, this.#file.size - this.size);
  }

  get blob(): Blob {
    return new Blob(this.#blobs);
  }

  /** Add the next part, and return it as it will be read from now on. */
  async append(part: Blob): Promise<Blob> {
    const kept = (await this.#write(String(this.#blobs.length), part)) ?? part;
    this.#add(kept);
    return kept;
  }

  async label(text: string): Promise<void> {
    await this.#write(LABEL, new Blob([text]));
  }

  async markVerified(): Promise<void> {
    await this.#write(VERIFIED, new Blob());
  }

  async clear(): Promise<void> {
    const names = [VERIFIED, ...this.#blobs.keys()];
    this.#blobs = [];
    this.size = 0;
    for (const name of names) await this.#remove(String(name));
  }

  async #readStored(): Promise<void> {
    while (this.nextSize) {
      const part = await this.#read(String(this.#blobs.length));
      // A tab that closes in mid-write leaves an empty part.
      if (part?.size !== this.nextSize) return this.#remove(VERIFIED);
      this.#add(part);
    }
  }

  #add(part: Blob): void {
    this.#blobs.push(part);
    this.size += part.size;
  }

  async #read(name: string): Promise<Blob | undefined> {
    const handle = this.#folder?.getFileHandle(name);
    return handle?.then((found) => found.getFile()).catch(() => undefined);
  }

  async #remove(name: string): Promise<void> {
    await this.#folder?.removeEntry(name).catch(() => undefined);
  }

  /** Stops writing after the first failure, so a file with a gap is never marked as verified. */
  async #write(name: string, content: Blob): Promise<Blob | undefined> {
    if (!this.#folder || !this.#writable) return undefined;
    try {
      const handle = await this.#folder.getFileHandle(name, { create: true });
      await writeFile(this.#folder.name, handle, content);
      return await handle.getFile();
    } catch {
      this.#writable = false;
      return undefined;
    }
  }
}
