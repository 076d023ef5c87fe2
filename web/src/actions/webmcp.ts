/** Offers an app's tools to the browser's own agent. */

import type { Call, Outcome, Tool } from "./types";

interface ModelContext {
  registerTool(tool: object): unknown;
}

export function registerTools(tools: Tool[], run: (calls: Call[]) => Promise<Outcome>): boolean {
  // biome-ignore lint/style/noRestrictedGlobals: WebMCP puts its entry point on `document`
  const { modelContext } = document as { modelContext?: ModelContext };
  for (const { name, description, inputSchema, annotations } of tools) {
    const tool = {
      name,
      description: description || name,
      inputSchema,
      annotations,
      execute: (args: Call["arguments"]) => run([{ name, arguments: args }]),
    };
    // One tool may be refused, for a name that the page has taken, and the others still work.
    new Promise((resolve) => resolve(modelContext?.registerTool(tool))).catch((error) =>
      console.warn(`Tabside could not offer ${name} to the browser's agent:`, error),
    );
  }
  return modelContext !== undefined;
}
