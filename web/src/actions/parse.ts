/** Parses a model's output into calls, and repairs small mistakes of format. */

import { isRecord } from "../shared/json";
import { readTerse } from "./terse";
import type { Call, Tool } from "./types";

const STRING = String.raw`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'`;
const NAME = String.raw`[\p{L}\p{N}_.-]+`;
const CALL = new RegExp(String.raw`(${NAME})\(((?:${STRING}|[^"'()])*)\)`, "gu");
const PART = new RegExp(String.raw`(${STRING})|(${NAME})\s*=|\b(True|False|None)\b`, "gu");
const WRAPPERS = ["arguments", "args", "parameters", "input"];
const NAMES = ["name", "tool", "function"];

/** Throws if the output holds no calls, or one that cannot be made out. */
export function parseCalls(output: string, tools: Tool[]): Call[] {
  const text = output.replace(/^\s*```\w*|```\s*$/g, "").trim();
  if (isTerse(text, tools)) {
    return text.split("\n").map((line) => readTerse(line, tools));
  }
  const calls = /^(\[\s*)?[{\]]/.test(text)
    ? fromJson(JSON.parse(text), tools)
    : [...text.matchAll(CALL)].map(([, name, list = ""]) => repair(name, fromList(list), tools));
  if (!calls.length) throw new SyntaxError("It holds no call.");
  return calls;
}

function isTerse(text: string, tools: Tool[]): boolean {
  const [first] = text.split(/\s/);
  return first === "nothing" || first === "cannot" || tools.some(({ name }) => name === first);
}

function fromList(list: string): Record<string, unknown> {
  const json = list.replace(PART, (_, string?: string, key?: string, constant?: string) => {
    if (key) return `"${key}":`;
    if (constant) return constant === "None" ? "null" : constant.toLowerCase();
    return string?.startsWith("'") ? JSON.stringify(string.slice(1, -1)) : (string ?? "");
  });
  return JSON.parse(json.trim().startsWith("{") ? json : `{${json}}`);
}

function fromJson(value: unknown, tools: Tool[]): Call[] {
  if (Array.isArray(value)) {
    const calls = value.flatMap((each) => fromJson(each, tools));
    return calls.length ? calls : [{ name: "nothing", arguments: {} }];
  }
  if (!isRecord(value)) throw new SyntaxError("It holds no call.");
  const known = (name: unknown) => findTool(name, tools) !== undefined;
  const inner = value.calls ?? value.tool_calls ?? (isRecord(value.function) && value.function);
  if (inner) return fromJson(inner, tools);

  const [[key, body] = [], ...more] = Object.entries(value);
  if (!more.length && known(key) && isRecord(body)) return [repair(key, body, tools)];
  const wrapper = WRAPPERS.find((each) => each in value);
  const named = NAMES.find((each) => known(value[each]) || (wrapper && each in value)) ?? "";
  const { [named]: name, ...unwrapped } = value;
  const given = wrapper ? value[wrapper] : unwrapped;
  const args = typeof given === "string" ? JSON.parse(given) : given;
  return [repair(name, isRecord(args) ? args : {}, tools)];
}

function findTool(name: unknown, tools: Tool[]): Tool | undefined {
  const plain = (text: unknown) =>
    String(text)
      .replace(/[^\p{L}\p{N}]/gu, "")
      .toLowerCase();
  return tools.find((t) => t.name === name) ?? tools.find((t) => plain(t.name) === plain(name));
}

/** Without a name, the one tool that takes these arguments is meant. */
function repair(name: unknown, given: Record<string, unknown>, tools: Tool[]): Call {
  const keys = Object.keys(given).filter((key) => given[key] !== null);
  const fitting = tools.filter(
    ({ inputSchema: { properties = {}, required = [] } }) =>
      keys.every((key) => key in properties) && required.every((key) => keys.includes(key)),
  );
  const inferred =
    name === undefined && keys.length && fitting.length === 1 ? fitting[0] : undefined;
  const tool = findTool(name, tools) ?? inferred;
  if (!tool && name === undefined) throw new SyntaxError("It does not say which tool to call.");
  const entries = keys.map((key) => {
    const value = given[key];
    const numeric = /^(integer|number)$/.test(tool?.inputSchema.properties?.[key]?.type ?? "");
    return [key, numeric && /^-?\d+(\.\d+)?$/.test(String(value)) ? Number(value) : value];
  });
  return { name: tool?.name ?? String(name), arguments: Object.fromEntries(entries) };
}
