/** WebLLM, which holds a model to a grammar through XGrammar. */

import { type ChatCompletionChunk, MLCEngine, type ResponseFormat } from "@mlc-ai/web-llm";
import type { Generation, Prompt } from "../engine";
import { hostEngine } from "../worker-host";
import { forXGrammar } from "./grammar";

/** Never fetched: the files are under this address in the cache below. */
const BASE = "https://model.invalid/resolve/main/";

/** WebLLM reads a model through the Cache API. This gives it our verified files, with no copy. */
function serveAsCache(files: Map<string, Blob>): void {
  const cache = {
    keys: async () => [...files.keys()].map((name) => new Request(BASE + name)),
    match: async ({ url }: Request) => {
      const file = files.get(url.slice(BASE.length));
      return file && new Response(file);
    },
    add: async ({ url }: Request) => {
      throw new Error(`the model has no ${url.slice(BASE.length)}`);
    },
  };
  Object.defineProperty(self, "caches", { value: { open: async () => cache } });
}

hostEngine(async ({ files, context }) => {
  serveAsCache(files);
  const record = { model: BASE, model_id: "model", model_lib: `${BASE}model.wasm` };
  const engine = new MLCEngine({ appConfig: { model_list: [record], cacheBackend: "cache" } });
  await engine.reload(record.model_id, { context_window_size: context });
  return { generate: (prompt, signal) => generate(engine, prompt, signal) };
});

/** WebLLM passes a message to `String.replace`, which reads `$$` and `$&` as patterns. */
const forTemplate = (text: string) => text.replaceAll("$", () => "$$");

function formatOf({ grammar, schema }: Prompt): ResponseFormat | undefined {
  if (grammar) return { type: "grammar", grammar: forXGrammar(grammar) };
  // XGrammar's rule for a string of limited length admits no escapes.
  const unlimited = (key: string, value: unknown) =>
    key === "maxLength" && typeof value === "number" ? undefined : value;
  return schema && { type: "json_object", schema: JSON.stringify(schema, unlimited) };
}

async function generate(
  engine: MLCEngine,
  prompt: Prompt,
  signal: AbortSignal,
): Promise<Generation> {
  const stream = await engine.chat.completions.create({
    messages: prompt.messages.map((each) => ({ ...each, content: forTemplate(each.content) })),
    max_tokens: prompt.maxTokens,
    response_format: formatOf(prompt),
    temperature: 0,
    // Qwen's own settings penalise repeats, and an answer repeats its source.
    repetition_penalty: 1,
    stream: true,
    stream_options: { include_usage: true },
  });
  const chunks: ChatCompletionChunk[] = [];
  // A stream that is left early keeps WebLLM's lock, so it is always read to its end.
  for await (const chunk of stream) {
    chunks.push(chunk);
    if (signal.aborted) await engine.interruptGenerate();
  }
  const choices = chunks.flatMap((chunk) => chunk.choices);
  const finish = choices.findLast((choice) => choice.finish_reason)?.finish_reason;
  const usage = chunks.at(-1)?.usage;
  return {
    text: choices.map(({ delta }) => delta.content ?? "").join(""),
    finish: finish === "stop" || finish === "length" ? finish : undefined,
    promptTokens: usage?.prompt_tokens,
    outputTokens: usage?.completion_tokens,
  };
}
