/** A small model can read only so many tools, so of many it gets those nearest to the command. */

import { dot } from "../shared/vectors";
import type { Model, Tool } from "./types";

const MANY = 30;
const KEPT = 8;

export class Shortlist {
  readonly #vectors = new Map<Tool, ArrayLike<number>>();

  async of(tools: Tool[], command: string, model: Model, signal: AbortSignal): Promise<Tool[]> {
    if (tools.length <= MANY || !model.embed) return tools;
    const query = await model.embed(command, "query", signal);
    const scores = new Map<Tool, number>();
    for (const tool of tools) {
      const text = `${tool.name.replace(/[_.-]/g, " ")}: ${tool.description}`;
      const vector = this.#vectors.get(tool) ?? (await model.embed(text, "passage", signal));
      this.#vectors.set(tool, vector);
      scores.set(tool, dot(query, vector));
    }
    return tools.toSorted((a, b) => (scores.get(b) ?? 0) - (scores.get(a) ?? 0)).slice(0, KEPT);
  }
}
