/** The owner's own model, reached through the Tabside server, which holds the key. */

import { anySignal } from "../../shared/abort";
import type { Api, Writer } from "../../shared/api";
import { EngineError } from "../errors";
import { type Engine, estimateTokens, type Generation } from "./engine";

interface CloudReply extends Pick<Generation, "text" | "finish"> {
  prompt_tokens?: number;
  output_tokens?: number;
}

/** When a cap or the endpoint refuses, `generate` rejects with an `ApiError` and stays usable. */
export function cloudEngine(api: Api, writer: Writer): Engine {
  const closed = new AbortController();
  return {
    writer,
    tier: "cloud",
    async generate({ messages, maxTokens, schema, grammar }, stop) {
      const signal = anySignal(stop, closed.signal);
      const body = { messages, max_tokens: maxTokens, json_schema: schema, grammar };
      const reply = await api.post<CloudReply>("cloud", body, signal);
      const { text, finish, prompt_tokens, output_tokens } = reply;
      return { text, finish, promptTokens: prompt_tokens, outputTokens: output_tokens };
    },
    countTokens: estimateTokens,
    close: async () => closed.abort(new EngineError("crashed", "The model was closed.")),
  };
}
