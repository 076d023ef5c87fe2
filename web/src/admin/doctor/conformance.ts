/** The checks that every engine must pass. The tests and the doctor page both run them. */

import { AppAssistant } from "../../actions/assistant";
import { asModel } from "../../actions/engine-model";
import type { Vocabulary } from "../../actions/types";
import { answerPrompt } from "../../answers/taught/prompts";
import type { ChatMessage, Engine, Prompt } from "../../models/engines/engine";
import { EngineError } from "../../models/errors";
import { errorMessage } from "../../shared/errors";

export interface ConformanceResult {
  name: string;
  /** Absent if it passed. */
  problem?: string;
}

const NEVER = new AbortController().signal;
const YES_OR_NO = {
  type: "object",
  properties: { wet: { type: "boolean" } },
  required: ["wet"],
  additionalProperties: false,
};
const PAINT: Vocabulary = {
  version: 1,
  rules: {},
  examples: [{ say: "make it blue", calls: 'paint(color="blue")', snapshot: "" }],
  tools: [
    {
      name: "paint",
      description: "Paint the wall.",
      inputSchema: {
        type: "object",
        properties: { color: { type: "string", enum: ["red", "blue"] } },
        required: ["color"],
      },
      annotations: { readOnlyHint: false, destructiveHint: false },
      common: true,
      creates: false,
      rule: String.raw`"paint(color=\"" ("red" | "blue") "\")"`,
      terse: '"paint " ("red" | "blue")',
      bare: ["color"],
    },
  ],
};

const user = (content: string): ChatMessage[] => [{ role: "user", content }];
const LONG: Prompt = { messages: user("Count from 1 to 500."), maxTokens: 400 };

function must(condition: unknown, problem: string): void {
  if (!condition) throw new Error(problem);
}

const failure = (work: Promise<unknown>) =>
  work.then(
    () => undefined,
    (error: unknown) => error,
  );

async function greets(engine: Engine): Promise<void> {
  const { text } = await engine.generate({ messages: user("Say hello."), maxTokens: 4 }, NEVER);
  must(text.trim(), "It wrote nothing.");
}

const CHECKS: Record<string, (engine: Engine) => Promise<void>> = {
  "Writes a reply": greets,

  async "Stops at the limit, and shows that it did"(engine) {
    const { text, finish, outputTokens } = await engine.generate({ ...LONG, maxTokens: 3 }, NEVER);
    must(text.length < 200, `It wrote ${text.length} characters.`);
    must(finish === "length" || (!finish && outputTokens === 3), `It reported ${finish}.`);
  },

  async "Follows a JSON Schema"(engine) {
    const messages = user('Is water wet? Reply in JSON: {"wet": true or false}');
    const { text } = await engine.generate({ messages, maxTokens: 32, schema: YES_OR_NO }, NEVER);
    must(/^{"wet":(true|false)}$/.test(JSON.stringify(JSON.parse(text))), `It wrote ${text}`);
  },

  async "Writes only valid calls"(engine) {
    const assistant = new AppAssistant({ vocabulary: PAINT, handlers: { paint() {} } });
    assistant.model = asModel(engine);
    const { status, message, output } = await assistant.say("make it red");
    must(status !== "failed", `${message} It wrote ${output}`);
  },

  async "Counts a longer prompt as longer"(engine) {
    const short = await engine.countTokens(user("Hello."));
    const long = await engine.countTokens(user("Hello. ".repeat(50)));
    must(short > 0 && long >= short + 49, `It counted ${short} and ${long}.`);
  },

  async "Takes calls made together"(engine) {
    await Promise.all([greets(engine), greets(engine)]);
  },

  async "Can be stopped, and asked again"(engine) {
    for (const signal of [AbortSignal.abort(), AbortSignal.timeout(30)]) {
      const error = await failure(engine.generate(LONG, signal));
      must(
        signal.aborted && error === signal.reason,
        "It did not reject with the signal's reason.",
      );
    }
    await greets(engine);
  },

  async "Refuses a prompt that is too long, and goes on"(engine) {
    const messages = user("Hello there. ".repeat(engine.writer.context));
    const error = await failure(engine.generate({ messages, maxTokens: 1 }, NEVER));
    must(error && !(error instanceof EngineError), error ? errorMessage(error) : "It accepted it.");
    await greets(engine);
  },

  "Rejects once it is closed": rejectsOnceClosed,
};

async function rejectsOnceClosed(engine: Engine): Promise<void> {
  await engine.close();
  must((await failure(greets(engine))) instanceof EngineError, "It gave no EngineError.");
}

const FARE = "A child pays $4 on the ferry.";

/** The taught writer cannot chat or follow a schema, so it is given its own job. */
const TAUGHT_CHECKS: typeof CHECKS = {
  async "Answers from a section"(engine) {
    const messages = answerPrompt([{ heading: "Fares", text: FARE }], "How much does a child pay?");
    const { text } = await engine.generate({ messages, maxTokens: 24 }, NEVER);
    must(text.includes("$4"), `It wrote “${text}”.`);
  },

  async "Tells a true sentence from a false one"(engine) {
    const score = async (text: string) =>
      (await engine.verify?.({ text, context: "", evidence: [FARE] }, NEVER))?.score ?? 0;
    must((await score(FARE)) > 0, "It rejected the true one.");
    must((await score("A child pays $9.")) < 0, "It passed the false one.");
  },

  "Rejects once it is closed": rejectsOnceClosed,
};

/** The engine is closed afterwards. */
export async function* conformance(engine: Engine): AsyncGenerator<ConformanceResult> {
  for (const [name, check] of Object.entries(engine.writer.answers_only ? TAUGHT_CHECKS : CHECKS)) {
    const error = await failure(check(engine));
    yield error === undefined ? { name } : { name, problem: errorMessage(error) };
  }
}
