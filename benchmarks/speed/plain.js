/** The plain recipe: the usual way to build both assistants, on the engine that is loaded. */

import { engine, signal } from "./engines";

const object = (properties, required = Object.keys(properties)) => ({
  type: "object",
  properties,
  required,
  additionalProperties: false,
});
const [string, number, boolean] = ["string", "number", "boolean"].map((type) => ({ type }));
const chat = (...texts) =>
  texts.map((content, at) => ({ role: at ? ["assistant", "user"][at % 2] : "system", content }));

export async function answer({ question, passages }) {
  const sources = passages.map((text, at) => `[${at + 1}] ${text.slice(0, 1250)}`).join("\n\n");
  const asked = `Sources:\n${sources}\n\nQuestion: ${question}`;
  const writing =
    "Answer in one or two sentences, using only the numbered sources. " +
    'If they do not hold the answer, reply "I don\'t know".';
  const draft = await engine.generate({ messages: chat(writing, asked), maxTokens: 120 }, signal);
  const reviewing =
    "Review an answer. Reply in JSON: answers_question is whether it answers the question, " +
    "and supported is whether the sources support it.";
  const messages = chat(reviewing, `${asked}\n\nAnswer: ${draft.text}`);
  const schema = object({ answers_question: boolean, supported: boolean });
  return [draft, await engine.generate({ messages, maxTokens: 40, schema }, signal)];
}

const SHAPES = "circle ellipse rectangle triangle diamond pentagon hexagon star heart line arrow text";
const choice = (words) => ({ enum: words.split(" ") });
const box = { x: number, y: number, width: number, height: number, color: string };
const animation = choice("none pulse rotate bounce fade wobble slide typewriter");
const TOOLS = {
  create_item: object({ type: choice(SHAPES), ...box, text: string }, ["type", ...Object.keys(box)]),
  modify_item: object(
    { id: string, ...box, text: string, rotation: number, opacity: number, animation },
    ["id"],
  ),
  delete_item: object({ id: string }),
  duplicate_item: object({ id: string }),
  reorder_item: object({ id: string, to: choice("front back") }),
  set_background: object({ color: string }),
  run_generator: object({ name: choice("none sunburst grid waves starfield bokeh confetti") }),
  clear_canvas: object({}),
};
const EXAMPLES = [
  ["add a green triangle", "create_item", { type: "triangle", x: 400, y: 300, width: 120, height: 120, color: "#2ECC71" }],
  ["make item_2 orange", "modify_item", { id: "item_2", color: "#E67E22" }],
  ["black background", "set_background", { color: "#000000" }],
].flatMap(([say, name, args]) => [say, JSON.stringify([{ name, arguments: args }])]);

export async function command({ say, scene }) {
  const tools = Object.entries(TOOLS);
  const system =
    "You operate an 800 x 600 canvas. x and y are an item's centre. Reply with a JSON list of " +
    `calls, which is empty if there is nothing to do. Tools:\n${tools
      .map(([name, { properties }]) => `${name}(${Object.keys(properties).join(", ")})`)
      .join("\n")}`;
  const anyOf = tools.map(([name, args]) => object({ name: { const: name }, arguments: args }));
  const schema = { type: "array", items: { anyOf }, maxItems: 6 };
  const messages = chat(system, ...EXAMPLES, `Canvas: ${JSON.stringify(scene)}\n\n${say}`);
  return [await engine.generate({ messages, maxTokens: 260, schema }, signal)];
}
