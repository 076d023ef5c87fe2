/** The owner's own model, reached through the Tabside server, which holds the key. */

import { anySignal } from "../../shared/abort";
import type { Api, Writer } from "../../shared/api";
import { EngineError } from "../errors";
import { type Engine, estimateTokens } from "./engine";

/** When a cap or the endpoint refuses, `generate` rejects with an `ApiError` and stays usable. */
export function cloudEngine(api: Api, writer: Writer): Engine {
  const closed = new AbortController();
  return {
    writer,
    tier: "cloud",
    async generate({ messages, maxTokens, schema, grammar }, stop) {
      const signal = anySignal(stop, closed.signal);
      const body = {
        messages,
        max_tokens: maxTokens,
        json_schema: schema && { ...schema },
        grammar,
      };
      const reply = await api.post("cloud", body, signal);
      return {
        text: reply.text,
        finish: reply.finish ?? undefined,
        promptTokens: reply.prompt_tokens ?? undefined,
        outputTokens: reply.output_tokens ?? undefined,
      };
    },
    verify: writer.verifier
      ? (claim, stop) => api.post("verify", claim, anySignal(stop, closed.signal))
      : undefined,
    countTokens: estimateTokens,
    close: async () => closed.abort(new EngineError("crashed", "The model was closed.")),
  };
}
