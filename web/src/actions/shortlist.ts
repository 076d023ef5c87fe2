/** Picks the tools nearest to a command, for an app with too many for a small model. */

import { dot } from "../shared/vectors";
import type { Model, Tool } from "./types";

const SHORTLIST_ABOVE = 30;
const SHORTLIST_LENGTH = 8;

export class Shortlist {
  readonly #vectors = new Map<Tool, ArrayLike<number>>();

  async of(tools: Tool[], command: string, model: Model, signal: AbortSignal): Promise<Tool[]> {
    if (tools.length <= SHORTLIST_ABOVE || !model.embed) return tools;
    const query = await model.embed(command, "query", signal);
    const scores = new Map<Tool, number>();
    for (const tool of tools) {
      const text = `${tool.name.replace(/[_.-]/g, " ")}: ${tool.description}`;
      const vector = this.#vectors.get(tool) ?? (await model.embed(text, "passage", signal));
      this.#vectors.set(tool, vector);
      scores.set(tool, dot(query, vector));
    }
    return tools
      .toSorted((a, b) => (scores.get(b) ?? 0) - (scores.get(a) ?? 0))
      .slice(0, SHORTLIST_LENGTH);
  }
}
