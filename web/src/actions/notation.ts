/** The notations in which a model writes calls, and the grammar or schema for each. */

import { parseCalls } from "./parse";
import { choices } from "./terse";
import type { Call, Model, Schema, Tool, Vocabulary } from "./types";

export const MAX_CALLS = 6;
export const NO_CALL = ["nothing", "cannot"];

export interface Notation {
  /** Rewrites calls that are given as `name(key="value")`. */
  write(calls: string): string;
  constraint(
    allowed: Tool[],
    references: string[],
    forceCall: boolean,
  ): { grammar: string; schema?: object };
}

export const grammarOf = (rules: Record<string, string>): string =>
  Object.entries(rules)
    .map(([name, body]) => `${name} ::= ${body}\n`)
    .join("");

export function notationFor(
  model: Pick<Model, "follows">,
  vocabulary: Vocabulary<unknown>,
): Notation {
  const { tools, rules, examples } = vocabulary;
  // Only examples can teach a notation that is not the model's own.
  const terse =
    model.follows === "grammar" && examples.length > 0 && tools.every((tool) => tool.terse);
  const rewrite = (text: string, as: (calls: Call[]) => string) => {
    try {
      return as(parseCalls(text, tools));
    } catch {
      // A model's earlier turn may hold no call.
      return text;
    }
  };
  return {
    write(text) {
      if (model.follows === "schema") return rewrite(text, (calls) => JSON.stringify({ calls }));
      return terse
        ? rewrite(text, (calls) => calls.map((call) => writeTerse(call, tools)).join("\n"))
        : text;
    },
    constraint(allowed, references, forceCall) {
      const refusals = NO_CALL.map((name) => JSON.stringify(terse ? name : `${name}()`));
      const grammar = grammarOf({
        ...rules,
        root: [
          ...(forceCall ? [] : refusals),
          String.raw`call ("\n" call){0,${forceCall ? 2 : MAX_CALLS - 1}}`,
        ].join(" | "),
        call: allowed.map((tool) => (terse ? tool.terse : tool.rule)).join(" | "),
        ref: references.map((name) => JSON.stringify(JSON.stringify(name))).join(" | "),
      });
      return {
        grammar,
        schema: model.follows === "schema" ? schemaOf(allowed, references, forceCall) : undefined,
      };
    },
  };
}

export function writeTerse({ name, arguments: args }: Call, tools: Tool[]): string {
  const tool = tools.find((each) => each.name === name);
  if (!tool) return name;
  const { required = [], properties = {} } = tool.inputSchema;
  const keys = [...new Set([...required, ...Object.keys(args)])];
  const parts = keys.map((key) => {
    const value = args[key];
    if (tool.bare?.includes(key) && choices(properties[key]).includes(value)) return value;
    return required.includes(key) ? JSON.stringify(value) : `${key}=${JSON.stringify(value)}`;
  });
  return [name, ...parts].join(" ");
}

const strictObject = (properties: Record<string, object>) => ({
  type: "object",
  properties,
  required: Object.keys(properties),
  additionalProperties: false,
});

function schemaOf(allowed: Tool[], references: string[], forceCall: boolean): object {
  const withReferences = (_: string, part: Schema) =>
    part?.["x-ref"] ? { type: "string", enum: references } : part;
  const call = (name: string, args: object) =>
    strictObject({ name: { type: "string", enum: [name] }, arguments: args });
  const anyOf = [
    ...allowed.map(({ name, inputSchema }) =>
      call(name, JSON.parse(JSON.stringify(inputSchema, withReferences))),
    ),
    ...(forceCall ? [] : NO_CALL.map((name) => call(name, strictObject({})))),
  ];
  return strictObject({
    calls: { type: "array", items: { anyOf }, minItems: 1, maxItems: MAX_CALLS },
  });
}
