/** The model here is a stand-in, so that its reply and its confidence can be chosen. */

import { expect, test } from "vitest";
import { createAssistant } from "./index";
import { Things } from "./things";
import { isSpan } from "./tuned";
import type { Model, Thing, Tool } from "./types";

const REF = { type: "string", "x-ref": true };
const tool = (name: string, ...keys: string[]): Tool => ({
  name,
  description: name,
  inputSchema: {
    type: "object",
    properties: Object.fromEntries(keys.map((key) => [key, REF])),
    required: keys,
  },
  annotations: { readOnlyHint: false, destructiveHint: false },
  common: true,
  creates: false,
  rule: name,
  terse: `"${name}"`,
});
const THINGS: Thing[] = [
  { id: "a", kind: "door", hints: { left: 0.9, right: 0.1 } },
  { id: "b", kind: "door", hints: { left: 0.3, right: 0.7 } },
  { id: "c", kind: "sign", label: "Way out" },
  { id: "d", kind: "sign", label: "No smoking" },
  { id: "e", kind: "mat", label: "Doors" },
];

/** `making` is the probability of "build", when only that may come first. */
function setUp(text: string, confidence = 1, tunedFor = "own", making = 0) {
  const [ran, prompts] = [[] as unknown[], [] as Parameters<Model["generate"]>[0][]];
  const record = (args: unknown) => ran.push(args);
  const tools = [tool("open", "item"), tool("join", "item", "other")];
  if (making) tools.push({ ...tool("build"), creates: true });
  const assistant = createAssistant({
    vocabulary: { version: 1, hash: "own", tools, rules: {}, examples: [] },
    handlers: { open: record, join: record, build: record },
    snapshot: () => ({ things: THINGS, kinds: ["window"] }),
  });
  const generate: Model["generate"] = async (prompt) => {
    prompts.push(prompt);
    if (prompt.grammar?.includes('first ::= "build"')) return { text: "build", confidence: making };
    return { text, confidence };
  };
  assistant.model = { tunedFor, generate, close: async () => {} };
  return { assistant, ran, prompts };
}

test("the prompt is the command and the labels that it may mean", async () => {
  const { assistant, ran, prompts } = setUp('open "1"');
  await assistant.say("open the\nsmoking one");
  expect(prompts[0]?.messages).toEqual([
    { role: "user", content: "1 No smoking\n> open the smoking one" },
  ]);
  expect(ran).toEqual([{ item: "d" }]);
});

test.each([
  ['open "right door"', [{ item: "b" }]],
  ['open "all door"', [{ item: "a" }, { item: "b" }]],
  ['open "all sign"', [{ item: "c" }, { item: "d" }]],
  ['join "left door" "door"', [{ item: "a", other: "b" }]],
  ['open "door"', []],
  ['open "window"', []],
])("code finds what %s means", async (reply, calls) => {
  const { assistant, ran } = setUp(reply);
  const { status } = await assistant.say("go on");
  expect([status, ran]).toEqual([calls.length ? "done" : "ask", calls]);
});

test.each([
  ["everything except left door", "bcde"],
  ["everything except door", "cde"],
  ["everything except all sign except right door", "ae"],
  ["all sign except smoking", "c"],
  ["everything except Doors", "cd"],
  ["everything except window", ""],
  ["everything except it", ""],
  ["all window except left", ""],
  ["all door except door", ""],
])("“%s” reaches “%s”", async (reference, ids) => {
  const { assistant, ran } = setUp(`open "${reference}"`);
  const { status } = await assistant.say("go on");
  expect([status, ran]).toEqual([ids ? "done" : "failed", [...ids].map((item) => ({ item }))]);
});

test.each([
  ['open "window"', 0.1, "build", "done"],
  ['open "window"', 0.001, 'open "window"', "ask"],
  ['open "left window"\nopen "left door"', 0.1, "build", "ask"],
  ['open "red door"', 0.1, "build", "ask"],
  ['open "hatch"', 0.1, 'open "hatch"', "ask"],
  ['open "door"', 0.1, 'open "door"', "ask"],
])("%s, with %s for making a thing, ends as %s", async (reply, making, output, status) => {
  const { assistant } = setUp(reply, 0.9, "own", making);
  expect(await assistant.say("go on")).toMatchObject({ output, status });
});

test("a doubtful reply runs only after a yes", async () => {
  const { assistant, ran } = setUp('open "left door"', 0.1);
  const { status, unsure, message } = await assistant.say("port side ajar");
  expect([status, unsure, ran]).toEqual(["ask", true, []]);
  expect(message).toContain("open the left door");
  await assistant.say("Yes");
  expect(ran).toEqual([{ item: "a" }]);
});

test("a doubtful refusal says so, for a larger model to be offered", async () => {
  const { status, unsure } = await setUp("cannot", 0.1).assistant.say("port side ajar");
  expect([status, unsure]).toEqual(["cannot", true]);
});

test.each([
  ["write Hello, you!", "Hello, you!", true],
  ["write Hello", "Hell", false],
  ["添加买牛奶", "买牛奶", true],
])("in %s, whether %s can be copied is %s", (command, text, copied) => {
  expect(isSpan(command, text)).toBe(copied);
});

test("a label outweighs a hint", () => {
  const things = new Things({
    things: [
      { id: "a", kind: "sign", label: "Top deals", hints: { top: 0.1 } },
      { id: "b", kind: "sign", label: "Hot deals", hints: { top: 0.9 } },
    ],
  });
  expect(things.matching("top deals").map(({ id }) => id)).toEqual(["a"]);
});

test("a model that learnt other tools is refused", async () => {
  const { assistant, prompts } = setUp('open "1"', 1, "another");
  await expect(assistant.say("open it")).rejects.toThrow("tuned for other tools");
  expect(prompts).toEqual([]);
});
