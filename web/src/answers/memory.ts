/** Keeps earlier exchanges in this browser, as context for later questions. */

import { type DBSchema, openDB } from "idb";
import type { QuestionVector, Turn } from "../shared/api";

const MAX_EXCHANGES = 60;
const MAX_AGE_MS = 7 * 24 * 60 * 60 * 1000;
const VERSION = 1;

/** What makes two questions comparable, and what they are compared by. */
export interface MemoryQuery {
  lang: string;
  vector: QuestionVector;
}

interface StoredExchange extends Turn {
  lang: string;
  embedding: string;
  vector: Float32Array;
  date: number;
}

interface MemorySchema extends DBSchema {
  exchanges: { key: string; value: StoredExchange };
}

/** One site's memory. Where the browser refuses storage it is empty, and only `erase` rejects. */
export class Memory {
  constructor(private readonly site: string) {}

  /** A question that is asked again keeps only its latest answer. */
  async remember({ question, answer }: Turn, { lang, vector }: MemoryQuery): Promise<void> {
    const { embedding, values } = vector;
    const date = Date.now();
    await this.#read({ question, answer, lang, embedding, vector: new Float32Array(values), date });
  }

  /** The closest earlier exchange, if one is close enough and not among the recent ones. */
  async recall({ lang, vector }: MemoryQuery, recent: Turn[]): Promise<Turn | undefined> {
    let closest: Turn | undefined;
    let best = vector.recall_above;
    for (const { question, answer, ...earlier } of await this.#read()) {
      if (earlier.lang !== lang || earlier.embedding !== vector.embedding) continue;
      if (recent.some((turn) => turn.question === question)) continue;
      const cosine = earlier.vector.reduce((sum, x, i) => sum + x * (vector.values[i] ?? 0), 0);
      if (cosine > best) [closest, best] = [{ question, answer }, cosine];
    }
    return closest;
  }

  async count(): Promise<number> {
    return (await this.#read()).length;
  }

  /** These questions, or else all. */
  async erase(questions?: string[]): Promise<void> {
    const database = await this.#open();
    const work = questions?.map((question) => database.delete("exchanges", question));
    await Promise.all(work ?? [database.clear("exchanges")]).finally(() => database.close());
  }

  /** Every access drops what is too old or too many, and returns the rest, newest first. */
  async #read(addition?: StoredExchange): Promise<StoredExchange[]> {
    const database = await this.#open().catch(() => undefined);
    if (!database) return [];
    try {
      const { store, done } = database.transaction("exchanges", "readwrite");
      const [, all] = await Promise.all([addition && store.put(addition), store.getAll()]);
      // A date in the future comes from a clock that was wrong, and must expire too.
      const kept = all
        .filter(({ date }) => Math.abs(Date.now() - date) < MAX_AGE_MS)
        .sort((a, b) => b.date - a.date)
        .slice(0, MAX_EXCHANGES);
      const dropped = all.filter((exchange) => !kept.includes(exchange));
      await Promise.all([...dropped.map(({ question }) => store.delete(question)), done]);
      return kept;
    } catch {
      return [];
    } finally {
      database.close();
    }
  }

  /** No connection stays open, so a tab never holds up another's upgrade. */
  async #open() {
    return openDB<MemorySchema>(`tabside:${this.site}:memory`, VERSION, {
      upgrade: (database) => database.createObjectStore("exchanges", { keyPath: "question" }),
    });
  }
}
