/** The model here is a stand-in that makes the mistakes which the module must catch. */

import { Validator } from "@cfworker/json-schema";
import fc from "fast-check";
import { expect, test } from "vitest";
import { createAssistant } from "./index";
import { parseCalls } from "./parse";
import type { App, Call, Model, Schema, Thing, Tool } from "./types";

const REF = { type: "string", "x-ref": true };
const COLOR = { type: "string", enum: ["red", "blue", "dark blue"] };

function tool(name: string, properties: Record<string, Schema>, required: string[]): Tool {
  const inputSchema = { type: "object", properties, required, additionalProperties: false };
  const annotations = { readOnlyHint: false, destructiveHint: name === "remove" };
  const description = `${name} a shape`;
  return {
    name,
    description,
    inputSchema,
    annotations,
    common: true,
    creates: name === "add",
    rule: name,
  };
}

const TOOLS = [
  tool("add", { kind: { enum: ["star", "circle"] }, color: COLOR, width: { type: "integer" } }, [
    "kind",
  ]),
  tool("paint", { item: REF, color: COLOR }, ["item", "color"]),
  tool("label", { item: REF, text: { type: "string" } }, ["item", "text"]),
  tool("remove", { item: REF }, ["item"]),
];
const THINGS: Thing[] = [
  { id: "a", kind: "star", traits: ["red"] },
  { id: "b", kind: "star", traits: ["blue"] },
  { id: "c", kind: "text", label: 'Say "hi"' },
];

function setUp(
  outputs: string[],
  more: Partial<App<Record<string, unknown>>> = {},
  start = THINGS,
) {
  const [things, ran, grammars] = [[...start], [] as unknown[], [] as string[]];
  const record = async (args: unknown) => ran.push(args);
  const assistant = createAssistant({
    vocabulary: {
      version: 1,
      tools: TOOLS,
      rules: {},
      examples: [{ say: "", calls: "", snapshot: "" }],
    },
    handlers: {
      add: (args) => things.push({ id: "new", kind: "circle" }) && record(args),
      paint: record,
      label: record,
      remove: record,
    },
    snapshot: () => ({ things: [...things], kinds: ["star", "circle"] }),
    confirm: () => true,
    ...more,
  });
  const generate: Model["generate"] = async ({ grammar }) => {
    grammars.push(grammar);
    return { text: outputs.shift() ?? "cannot()" };
  };
  assistant.model = { generate, close: async () => {} };
  return { assistant, ran, grammars };
}

test.each([
  "paint(item='red star', color='blue')",
  '```json\n[{"name": "paint", "arguments": {"item": "a", "color": "blue"}}]\n```',
  '{"name": "Paint", "item": "a", "color": "blue"}',
  '{"arguments": {"item": "a", "color": "blue"}}',
  '{"item": "a", "color": "blue", "text": null}',
  '{"paint": {"item": "a", "color": "blue"}}',
  '{"tool_calls": [{"function": {"name": "paint", "arguments": "{\\"item\\": \\"a\\", \\"color\\": \\"blue\\"}"}}]}',
])("a near miss is repaired: %s", async (output) => {
  const { assistant, ran } = setUp([output]);
  await assistant.say("paint the red star blue");
  expect(ran).toEqual([{ item: "a", color: "blue" }]);
});

test.each([
  ["Sure, I can help!", "failed"],
  ['{"size": 3}', "failed"],
  ['paint(item="a", color="plaid")', "failed"],
  ['explode(item="a")', "cannot"],
  ["nothing()", "nothing"],
])("%s runs nothing", async (output, status) => {
  const { assistant, ran } = setUp([output]);
  expect([(await assistant.say("do something")).status, ran]).toEqual([status, []]);
});

test("text keeps its brackets, quotes and equals signs", async () => {
  const { assistant, ran } = setUp([
    String.raw`label(item="Say \"hi\"", text="a=b (it's \"True\")")`,
  ]);
  await assistant.say(`label the text a=b (it's "True")`);
  expect(ran).toEqual([{ item: "c", text: `a=b (it's "True")` }]);
});

test.each<[Call, string]>([
  [{ name: "paint", arguments: { item: "a", color: "red", size: 1 } }, "size"],
  [{ name: "paint", arguments: { item: "a" } }, "color"],
  [{ name: "paint", arguments: { item: "circle", color: "red" } }, "can’t find “circle”"],
  [{ name: "constructor", arguments: {} }, "no tool named"],
])("no call runs if a later one is bad: %j", async (bad, cause) => {
  const { assistant, ran } = setUp([]);
  const { message } = await assistant.run([{ name: "remove", arguments: { item: "a" } }, bad]);
  expect([message, ran]).toEqual([expect.stringContaining(cause), []]);
});

test("where several fit it asks, and the reply settles it without the model", async () => {
  const { assistant, ran, grammars } = setUp(['remove(item="red star")']);
  const asked = await assistant.say("remove the star");
  expect([asked.status, asked.options, ran]).toEqual(["ask", ["red star", "blue star"], []]);
  await assistant.say("the blue one");
  expect([ran, grammars.length]).toEqual([[{ item: "b" }], 1]);
});

test("a wrong name means the only thing there is, and otherwise asks", async () => {
  const output = 'paint(item="circle", color="blue")';
  const alone = setUp([output], {}, THINGS.slice(0, 1));
  await alone.assistant.say("paint the circle blue");
  expect(alone.ran).toEqual([{ item: "a", color: "blue" }]);
  expect((await setUp([output]).assistant.say("paint the circle blue")).status).toBe("ask");
});

test("a plural means each, and it means what was just made", async () => {
  const { assistant, ran } = setUp([
    'remove(item="red star")',
    'add(kind="circle")\npaint(item="it", color="red")',
  ]);
  await assistant.say("remove the stars");
  await assistant.say("add a circle and paint it red");
  expect(ran).toEqual([
    { item: "a" },
    { item: "b" },
    { kind: "circle" },
    { item: "new", color: "red" },
  ]);
});

test("what was not asked for is dropped, and what was is filled in", async () => {
  const { assistant, ran } = setUp([
    'add(kind="circle", width=200)\nlabel(item="it", text="Hello")',
  ]);
  await assistant.say("add a dark blue circle");
  expect(ran).toEqual([{ kind: "circle", color: "dark blue" }]);
});

test("a call that misses the user's words gets one more try, with other tools", async () => {
  const { assistant, ran, grammars } = setUp([
    'add(kind="star", color="blue")',
    'paint(item="red star", color="blue")',
  ]);
  await assistant.say("fill the red star with blue");
  expect(ran).toEqual([{ item: "a", color: "blue" }]);
  expect(grammars[1]).toContain("call ::= paint | label | remove\n");
});

test("without examples, a call on another subject is refused", async () => {
  const vocabulary = { version: 1, tools: TOOLS, rules: {}, examples: [] };
  const { assistant } = setUp(['add(kind="star")'], { vocabulary });
  expect((await assistant.say("Which star won the film award?")).status).toBe("cannot");
});

test("a refused confirmation runs nothing", async () => {
  const { assistant, ran } = setUp(['remove(item="red star")'], { confirm: async () => false });
  expect([(await assistant.say("remove the red star")).status, ran]).toEqual(["declined", []]);
});

test("a stopped command runs nothing", async () => {
  const { assistant, ran } = setUp(['remove(item="red star")']);
  const stopper = new AbortController();
  const said = assistant.say("remove the red star", { signal: stopper.signal });
  stopper.abort();
  await expect(said).rejects.toThrow("aborted");
  expect(ran).toEqual([]);
});

test("an unknown name does not pass for another in the same alphabet", () => {
  const [call] = parseCalls("σβήσε()", [tool("πρόσθεσε", {}, [])]);
  expect(call?.name).toBe("σβήσε");
});

test("whatever a model writes, only valid calls run", async () => {
  const pieces = ["paint", "add", "(", ")", "{", "}", "[", "]", '"', "'", " ", "\n", ",", ":", "="];
  const words = ["item", "color", "name", "arguments", '"a"', '"red"', "star", "null", "1e999"];
  const output = fc.array(fc.constantFrom(...pieces, ...words), { size: "medium" });
  const call = 'paint(item="a", color="red")';
  const holds = fc.asyncProperty(output, fc.nat(call.length), async (noise, at) => {
    const { assistant } = setUp([call.slice(0, at) + noise.join("") + call.slice(at)]);
    const { calls } = await assistant.say("paint the red star red");
    return calls.every(({ name, arguments: given }) => {
      const schema = TOOLS.find((each) => each.name === name)?.inputSchema;
      return new Validator(structuredClone(schema) as object).validate(given).valid;
    });
  });
  await fc.assert(holds, { seed: 1, numRuns: 1000 });
});
