/** Extracts the text or the JSON result from a LiteRT-LM reply. */

import { Validator } from "@cfworker/json-schema";
import type { Message } from "@litert-lm/core";

export const TOOL = "emit_result";

export function textOf(chunks: Message[]): string {
  const parts = chunks.flatMap(({ content = "" }) =>
    typeof content === "string"
      ? content
      : content.map((part) => (part.type === "text" ? part.text : "")),
  );
  return parts.join("");
}

/** A model may skip the tool. Its text then goes to the caller, who can read fences and prose. */
export function resultIn(chunks: Message[], schema: object): string {
  const call = chunks
    .flatMap(({ tool_calls = [] }) => tool_calls)
    .find((each) => each.function.name === TOOL);
  const text = textOf(chunks);
  if (!call) return text.match(/```(?:json)?\s*(.*?)\s*```/s)?.[1] ?? text;
  const result = call.function.arguments;
  const { errors } = new Validator(schema, "2020-12").validate(result);
  if (errors.length) throw new Error(`The reply does not fit its schema: ${errors.at(-1)?.error}`);
  return JSON.stringify(result);
}
