/** The owner's own model, reached through the Tabside server, which holds the key. */

import { ApiError, type Writer } from "../api";
import type { Engine, Generation, Message, Prompt } from "./engine";

/** The `cloud` of a site's config. It has no files to download. */
export interface CloudWriter extends Writer {
  /** Whether a prompt's grammar is followed. If not, its schema is. */
  grammars: boolean;
}

// The server limits a prompt to `context` tokens counted this way.
const BYTES_PER_TOKEN = 3;

/**
 * Nothing is sent before `generate`. When the server refuses, because of a cap or a failing
 * endpoint, that rejects with an `ApiError` whose message can be shown, and can be called again.
 */
export function cloudEngine(site: string, writer: Writer): Engine {
  const url = `/api/v1/sites/${encodeURIComponent(site)}/cloud`;
  return {
    writer,
    tier: "cloud",
    generate: (prompt, signal) => relay(url, prompt, signal),
    countTokens: async (messages) => estimateTokens(messages),
    close: async () => {},
  };
}

async function relay(url: string, prompt: Prompt, signal: AbortSignal): Promise<Generation> {
  const { messages, maxTokens, schema, grammar } = prompt;
  const response = await fetch(url, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ messages, max_tokens: maxTokens, json_schema: schema, grammar }),
    signal,
  });
  if (!response.ok) throw await refusal(response);
  const { text, finish, prompt_tokens, output_tokens } = await response.json();
  return { text, finish, promptTokens: prompt_tokens, outputTokens: output_tokens };
}

async function refusal(response: Response): Promise<ApiError> {
  // A proxy's error page is not JSON.
  const problem = await response.json().catch(() => ({ detail: response.statusText }));
  return new ApiError(response.status, problem.detail);
}

/** The endpoint's tokenizer is unknown here. */
function estimateTokens(messages: Message[]): number {
  const text = messages.map(({ content }) => content).join("");
  return Math.ceil(new TextEncoder().encode(text).length / BYTES_PER_TOKEN);
}
