/** Chrome's built-in model, through the Prompt API. It runs outside the page, and not in workers. */

import { anySignal, untilAborted } from "../../shared/abort";
import type { Writer } from "../../shared/api";
import { errorMessage } from "../../shared/errors";
import { Queue } from "../../shared/queue";
import { EngineError } from "../errors";
import type { ChatMessage, Engine, Generation, Prompt } from "./engine";

const TIMEOUT_MS = 1500;

function optionsFor({ languages }: Writer): LanguageModelCreateCoreOptions {
  const text = [{ type: "text" as const, languages }];
  // Otherwise it samples, and the same question gets another answer each time.
  return { expectedInputs: text, expectedOutputs: text, samplingMode: "most-predictable" };
}

/** Only if the browser already has it, since its download is several gigabytes. */
export async function hasBuiltInModel(writer: Writer): Promise<boolean> {
  if (!("LanguageModel" in globalThis)) return false;
  const asked = LanguageModel.availability(optionsFor(writer));
  return (
    (await untilAborted(asked, AbortSignal.timeout(TIMEOUT_MS)).catch(() => "")) === "available"
  );
}

export async function start(writer: Writer, signal: AbortSignal): Promise<Engine> {
  const blank = await untilAborted(LanguageModel.create(optionsFor(writer)), signal).catch(
    (error) => {
      signal.throwIfAborted();
      throw new EngineError("crashed", `The model did not load: ${errorMessage(error)}`);
    },
  );
  return new PromptApiEngine({ ...writer, context: blank.contextWindow }, blank);
}

class PromptApiEngine implements Engine {
  readonly #end = new AbortController();
  readonly #queue = new Queue();

  constructor(
    readonly writer: Writer,
    private readonly blank: LanguageModel,
  ) {}

  generate(prompt: Prompt, stop: AbortSignal): Promise<Generation> {
    const signal = anySignal(stop, this.#end.signal);
    const result = this.#queue.add(() => this.#generate(prompt, signal));
    return untilAborted(result, signal);
  }

  /** Only a new session may have a system message, so it is counted as a user's. */
  countTokens(messages: ChatMessage[]): Promise<number> {
    return this.blank.measureContextUsage(
      messages.map(({ role, content }) => ({ role: role === "system" ? "user" : role, content })),
    );
  }

  async close(): Promise<void> {
    this.#end.abort(new EngineError("crashed", "The model was closed."));
    this.blank.destroy();
  }

  async #generate(
    { messages, maxTokens, schema }: Prompt,
    signal: AbortSignal,
  ): Promise<Generation> {
    signal.throwIfAborted();
    const initialPrompts = messages.slice(0, -1) as LanguageModelMessage[];
    let session: LanguageModel | undefined;
    try {
      session = await LanguageModel.create({ ...optionsFor(this.writer), initialPrompts, signal });
      // The browser adds the schema to the prompt. A model that is held to one unawares can stall.
      const options = { responseConstraint: schema as Record<string, unknown> | undefined, signal };
      const reader = session.promptStreaming(messages.at(-1)?.content ?? "", options).getReader();
      // It has no limit on output, and gives no reason for stopping. A chunk holds a token or more.
      const chunks: string[] = [];
      for (let read = await reader.read(); !read.done; read = await reader.read()) {
        if (chunks.length === maxTokens) return { text: chunks.join(""), finish: "length" };
        chunks.push(read.value);
      }
      return { text: chunks.join("") };
    } catch (error) {
      signal.throwIfAborted();
      // These refuse one prompt. Anything else means that the browser's model has gone.
      if (/^(QuotaExceeded|NotSupported|Syntax|NotReadable)Error$/.test((error as Error).name))
        throw error;
      throw new EngineError("crashed", `The model stopped: ${errorMessage(error)}`);
    } finally {
      session?.destroy();
    }
  }
}
