/** The owner's own model, reached through the Tabside server, which holds the key. */

import type { Api, Writer } from "../api";
import type { Engine, Generation } from "./engine";

// The endpoint's tokenizer is unknown. The server limits a prompt to `context` tokens this long.
const BYTES_PER_TOKEN = 3;

interface Relayed extends Pick<Generation, "text" | "finish"> {
  prompt_tokens?: number;
  output_tokens?: number;
}

/** When a cap or the endpoint refuses, `generate` rejects with an `ApiError` and stays usable. */
export function cloudEngine(api: Api, writer: Writer): Engine {
  return {
    writer,
    tier: "cloud",
    async generate({ messages, maxTokens, schema, grammar }, signal) {
      const body = { messages, max_tokens: maxTokens, json_schema: schema, grammar };
      const reply = await api.post<Relayed>("cloud", body, signal);
      const { text, finish, prompt_tokens, output_tokens } = reply;
      return { text, finish, promptTokens: prompt_tokens, outputTokens: output_tokens };
    },
    countTokens: async (messages) =>
      Math.ceil(new Blob(messages.map(({ content }) => content)).size / BYTES_PER_TOKEN),
    close: async () => {},
  };
}
