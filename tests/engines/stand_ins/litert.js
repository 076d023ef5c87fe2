/** The real SDK and wasm, with an engine that has no model. */

import { CONTEXT, counting, fitting, length, streamOf } from "./weights";

export * from "../../../web/node_modules/@litert-lm/core/dist/index.js";

export class Engine {
  static async create({ backend, benchmarkEnabled }) {
    if (backend !== 2 || !benchmarkEnabled) throw new Error("It needs GPU_ARTISAN and counters.");
    const device = await (await navigator.gpu.requestAdapter()).requestDevice();
    return Object.assign(new Engine(), { device });
  }

  async createConversation({ preface, sessionConfig }) {
    if (preface.extra_context.enable_thinking !== false) throw new Error("It would think.");
    const { device } = this;
    const counters = { lastPrefillTokenCount: 1, lastDecodeTokenCount: 0 };
    let cancelled = false;
    async function* reply(message) {
      if (message.content === "lose the GPU") await new Promise(() => device.destroy());
      if (length([message]) > CONTEXT) throw new Error("Input token ids are too long");
      if (preface.tools) {
        const { name, parameters } = preface.tools[0].function;
        if (JSON.stringify(parameters).includes("anyOf")) throw new Error("It takes no anyOf.");
        yield { tool_calls: [{ function: { name, arguments: fitting(parameters) } }] };
        return;
      }
      for await (const text of counting(sessionConfig.maxOutputTokens)) {
        if (cancelled) throw new Error("Task cancelled");
        counters.lastDecodeTokenCount++;
        yield { content: [{ type: "text", text }] };
      }
    }
    return {
      sendMessageStreaming: (message) => streamOf(reply(message)),
      cancel: () => {
        cancelled = true;
      },
      getBenchmarkInfo: async () => counters,
      delete: async () => {},
    };
  }
}
