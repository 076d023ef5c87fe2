/** LiteRT-LM. Its loader needs `importScripts`, so this is a classic worker. */

import { Backend, Engine, loadLiteRtLm, type Message, SamplerType } from "@litert-lm/core";
import type { Generation, Prompt } from "../engine";
import { hostEngine } from "../worker-host";
import { resultIn, TOOL, textOf } from "./result";
import { toolSchema } from "./schema";

// A wasm module that uses i8x16.relaxed_swizzle, and so is valid only with relaxed SIMD.
const RELAXED_SIMD = [
  ...[0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123, 3, 2, 1, 0, 10, 15, 1, 13, 0],
  ...[65, 1, 253, 15, 65, 2, 253, 15, 253, 128, 2, 11],
];

hostEngine(async ({ files, folder, context }) => {
  // Of the SDK's four builds, the fastest and the one that runs everywhere are served.
  const fast = "Suspending" in WebAssembly && WebAssembly.validate(new Uint8Array(RELAXED_SIMD));
  Object.assign(self, { Module: { locateFile: (name: string) => folder + name } });
  await loadLiteRtLm(`${folder}litertlm_wasm_${fast ? "" : "compat_asyncify_"}internal.js`);
  const engine = await Engine.create({
    model: new Blob([...files.values()]),
    backend: Backend.GPU_ARTISAN,
    mainExecutorSettings: { maxNumTokens: context },
    benchmarkEnabled: true,
  });
  return { generate: (prompt, signal) => generate(engine, prompt, signal, fast) };
});

/** Each prompt has a conversation of its own, so no turn ever follows a tool's result. */
async function generate(
  engine: Engine,
  prompt: Prompt,
  signal: AbortSignal,
  canCancel: boolean,
): Promise<Generation> {
  const { messages, maxTokens, schema } = prompt;
  const description = "Give your reply. Call this once, and write nothing else.";
  const tools = schema && [
    { type: "function", function: { name: TOOL, description, parameters: toolSchema(schema) } },
  ];
  const conversation = await engine.createConversation({
    preface: {
      messages: messages.slice(0, -1).map(({ role, content }) => ({ role, content })),
      tools,
      extra_context: { enable_thinking: false },
    },
    enableConstrainedDecoding: Boolean(schema),
    sessionConfig: {
      maxOutputTokens: maxTokens,
      samplerParams: { type: SamplerType.GREEDY, k: 1, temperature: 0 },
    },
  });
  // Without JSPI, a call into wasm while it is suspended hangs it, so the reply runs to its end.
  const cancel = () => canCancel && conversation.cancel();
  signal.addEventListener("abort", cancel);
  try {
    signal.throwIfAborted();
    const last = messages.at(-1)?.content ?? "";
    const content = schema ? `${last}\n\nReply by calling ${TOOL}.` : last;
    const reader = conversation.sendMessageStreaming({ role: "user", content }).getReader();
    const chunks: Message[] = [];
    for (let read = await reader.read(); !read.done; read = await reader.read())
      chunks.push(read.value);
    const { lastPrefillTokenCount, lastDecodeTokenCount } = await conversation.getBenchmarkInfo();
    // It has counters, but gives no reason for stopping. Output that was cut is not expected to fit.
    const counters = { promptTokens: lastPrefillTokenCount, outputTokens: lastDecodeTokenCount };
    const whole = schema && lastDecodeTokenCount < maxTokens;
    return { text: whole ? resultIn(chunks, schema) : textOf(chunks), ...counters };
  } finally {
    signal.removeEventListener("abort", cancel);
    await conversation.delete();
  }
}
