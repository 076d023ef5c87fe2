/** Offers an app's tools to the browser's own agent. */

import type { Call, Outcome, Tool } from "./types";

interface ModelContext {
  registerTool(tool: object): unknown;
}

export function registerTools(tools: Tool[], run: (calls: Call[]) => Promise<Outcome>): boolean {
  const { modelContext } = document as { modelContext?: ModelContext };
  for (const { name, description, inputSchema, annotations } of tools) {
    modelContext?.registerTool({
      name,
      description: description || name,
      inputSchema,
      annotations,
      execute: (args: Call["arguments"]) => run([{ name, arguments: args }]),
    });
  }
  return modelContext !== undefined;
}
