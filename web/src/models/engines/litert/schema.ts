/** Converts a JSON Schema to the subset that LiteRT-LM's tools accept. */

import type { Schema as ToolSchema } from "@litert-lm/core";

interface JsonSchema {
  type?: string;
  description?: string;
  enum?: unknown[];
  anyOf?: JsonSchema[];
  items?: JsonSchema;
  properties?: Record<string, JsonSchema>;
  required?: string[];
}

/** The narrowest schema of that part which admits all that these do. */
export function toolSchema(...schemas: JsonSchema[]): ToolSchema {
  const options = schemas.flatMap(alternatives);
  const [first = {}] = options;
  const members = options.flatMap(({ properties = {} }) => Object.entries(properties));
  const names = [...new Set(members.map(([name]) => name))];
  const types = new Set(options.map(({ type = "string" }) => type));
  if (types.has("number")) types.delete("integer");
  if (types.size > 1) return { description: first.description };
  const type = ([...types][0] ?? "string") as ToolSchema["type"];
  const merged: ToolSchema = { type, description: first.description };
  if (type === "string" && options.every((each) => each.enum)) {
    merged.enum = [...new Set(options.flatMap((each) => each.enum ?? []).map(String))];
  } else if (type === "array") {
    merged.items = toolSchema(...options.flatMap(({ items }) => items ?? []));
  } else if (type === "object") {
    const named = (name: string) => members.flatMap(([key, each]) => (key === name ? [each] : []));
    merged.properties = Object.fromEntries(names.map((name) => [name, toolSchema(...named(name))]));
    merged.required = names.filter((name) =>
      options.every(({ required }) => required?.includes(name)),
    );
  }
  return merged;
}

const alternatives = (schema: JsonSchema): JsonSchema[] =>
  schema.anyOf?.flatMap(alternatives) ?? [schema];
