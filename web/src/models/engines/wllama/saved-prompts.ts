/**
 * Tracks the memory that llama.cpp spends on old prompts.
 *
 * When a prompt replaces most of the one before, llama.cpp copies the old one's keys and values to
 * its heap. Its limit for these copies is 8 GB, twice what wasm can hold, and wllama has no option
 * to lower it. So the worker is restarted before they grow large.
 */

import type { ChatCompletionUsage } from "@wllama/wllama";
import type { Metadata } from "../gguf/file";

/** A larger model takes longer to restart, so it gets more room, within these bounds. */
const [LEAST_ROOM, MAX_ROOM] = [128 * 2 ** 20, 768 * 2 ** 20];

export class SavedPrompts {
  readonly #room: number;
  readonly #bytesPerToken: number;
  #savedTokens = 0;
  #heldTokens = 0;

  constructor(metadata: Metadata, modelBytes: number) {
    const value = (key: string) => metadata[`${metadata["general.architecture"]}.${key}`];
    // Some architectures give a list, with an entry for each layer.
    const largest = (key: string) => Math.max(...[value(key) ?? 0].flat().map(Number));
    const heads = largest("attention.head_count");
    const headSize = largest("attention.key_length") || largest("embedding_length") / heads;
    const layers = largest("block_count") * (largest("num_loops") || 1);
    // A key and a value, of two bytes each.
    this.#bytesPerToken = 4 * layers * (largest("attention.head_count_kv") || heads) * headSize;
    this.#room = Math.min(Math.max(modelBytes, LEAST_ROOM), MAX_ROOM);
  }

  get full(): boolean {
    return this.#savedTokens * this.#bytesPerToken > this.#room;
  }

  /** A request that was refused or stopped has no `usage`, and may still have caused a copy. */
  record(usage?: ChatCompletionUsage): void {
    const total = usage?.total_tokens ?? this.#heldTokens;
    const reused = usage?.prompt_tokens_details?.cached_tokens ?? 0;
    if (reused < 0.5 * Math.max(this.#heldTokens, total)) this.#savedTokens += this.#heldTokens;
    this.#heldTokens = total;
  }

  clear(): void {
    this.#savedTokens = this.#heldTokens = 0;
  }
}
