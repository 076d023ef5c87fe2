/** Reads calls in the terse notation, such as `move "line" down pixels=40`. */

import type { Call, Schema, Tool } from "./types";

const KEY = /^([\p{L}\p{N}_.-]+)=/u;

/** The values that an argument allows, if it has a closed list. */
export const choices = (schema: Schema = {}): unknown[] =>
  schema.anyOf?.flatMap((each) => choices(each)) ?? schema.enum ?? [];

/**
 * Required arguments come first and unnamed, and a choice that belongs to one argument alone is a
 * bare word. The server's grammar.py writes the matching grammar. Throws on any other line.
 */
export function readTerse(line: string, tools: Tool[]): Call {
  const [name = "", ...words] = line.trim().split(" ");
  const tool = tools.find((each) => each.name === name);
  const call: Call = { name, arguments: {} };
  if (!tool) {
    if (/^(nothing|cannot)$/.test(name)) return call;
    throw new SyntaxError("It holds no call.");
  }
  const { properties = {}, required = [] } = tool.inputSchema;
  const unnamed = [...required];
  let rest = words.join(" ");
  while (rest) {
    const [label = "", named] = KEY.exec(rest) ?? [];
    const key = named ?? unnamed.shift();
    rest = rest.slice(label.length);
    const candidates = (tool.bare ?? []).filter((each) =>
      key ? each === key : !required.includes(each),
    );
    const [word] = candidates
      .flatMap((owner) =>
        choices(properties[owner]).map((choice) => ({ owner, text: String(choice) })),
      )
      .filter(({ text }) => `${rest} `.startsWith(`${text} `))
      .sort((a, b) => b.text.length - a.text.length);
    const text = word?.text ?? leadingJson(rest);
    const owner = word?.owner ?? key;
    if (!text || !owner) throw new SyntaxError(`It has a value that ${name} does not take.`);
    call.arguments[owner] = word ? text : JSON.parse(text);
    rest = rest.slice(text.length + 1);
  }
  return call;
}

/** The shortest run of words at the start that is a JSON value. */
function leadingJson(text: string): string | undefined {
  for (const { index } of text.matchAll(/ |$/g)) {
    try {
      JSON.parse(text.slice(0, index));
      return text.slice(0, index);
    } catch {
      // It goes on into the next word.
    }
  }
  return undefined;
}
