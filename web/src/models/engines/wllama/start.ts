/** GGUF models through wllama, which is llama.cpp in a worker. */

import type { ChatCompletionChunk, RawCompletionChunk } from "@wllama/wllama";
import { untilAborted } from "../../../shared/abort";
import type { Writer } from "../../../shared/api";
import { describe } from "../../../shared/errors";
import { Queue } from "../../../shared/queue";
import { EngineError } from "../../errors";
import type { Device, Engine, Generation, Message, Prompt } from "../engine";
import { asChatML } from "./chatml";
import { thrift } from "./gpu-calls";
import { quickProducts } from "./matmul";
import { Runtime, SplitCharacter } from "./runtime";
import { Vocabulary } from "./tokens";

type Chunk = ChatCompletionChunk | RawCompletionChunk;
type Choice = Chunk["choices"][number];
type Request = { messages: Message[]; max_tokens: number; abortSignal?: AbortSignal };

export const GPU_PATCHES = [thrift, quickProducts];

const textOf = (choice: Choice) => ("text" in choice ? choice.text : (choice.delta.content ?? ""));

export async function start(
  writer: Writer,
  blobs: Blob[],
  device: Device,
  signal: AbortSignal,
): Promise<Engine> {
  signal.throwIfAborted();
  const runtime = new Runtime(GPU_PATCHES);
  try {
    const loading = Promise.all([
      Vocabulary.read(new Blob(blobs)),
      runtime.load(blobs, writer.context, device),
    ]);
    const [vocabulary] = await untilAborted(loading, signal);
    return new WllamaEngine(writer, runtime, vocabulary);
  } catch (error) {
    runtime.stop(error);
    if (signal.aborted || error instanceof EngineError) throw error;
    throw new EngineError("crashed", `The model did not load: ${describe(error)}`);
  }
}

class WllamaEngine implements Engine {
  readonly #runtime: Runtime;
  readonly #vocabulary: Vocabulary;
  readonly #queue = new Queue();

  constructor(
    readonly writer: Writer,
    runtime: Runtime,
    vocabulary: Vocabulary,
  ) {
    this.#runtime = runtime;
    this.#vocabulary = vocabulary;
  }

  async generate(prompt: Prompt, signal: AbortSignal): Promise<Generation> {
    const request = {
      messages: this.#escape(prompt.messages),
      max_tokens: prompt.maxTokens,
      abortSignal: signal,
      ...this.#constraint(prompt),
    };
    const scored: Chunk[] = [];
    const completing = prompt.scored ? this.#score(request, scored) : this.#complete(request);
    const chunks = await untilAborted(completing, signal);
    const choices = chunks.flatMap<Choice>((chunk) => chunk.choices);
    const finish = choices.findLast((choice) => choice.finish_reason)?.finish_reason;
    const usage = chunks.findLast((chunk) => chunk.usage)?.usage;
    const scores = scored
      .flatMap<Choice>((chunk) => chunk.choices)
      .flatMap(({ logprobs }) => logprobs?.content ?? []);
    return {
      text: this.#vocabulary.unescape(choices.map(textOf).join("")),
      finish: finish === "stop" || finish === "length" ? finish : undefined,
      promptTokens: usage?.prompt_tokens,
      outputTokens: usage?.completion_tokens,
      ...(prompt.scored && {
        confidence: Math.exp(scores.reduce((sum, { logprob }) => sum + logprob, 0)),
      }),
    };
  }

  /**
   * wllama has no call to tokenize. But llama.cpp refuses a prompt that is too long before it
   * computes anything, and says how long it is, so the prompt is padded until it must be refused.
   */
  async countTokens(messages: Message[]): Promise<number> {
    // llama.cpp rounds the context up to a multiple of 256.
    const padding = this.writer.context + 256;
    const padded = this.#escape(messages);
    const last = padded.at(-1);
    if (!last) return 0;
    last.content += this.#vocabulary.filler.repeat(padding);
    const refusal = await this.#complete({ messages: padded, max_tokens: 1 }).catch((e) => e);
    const length = /request \((\d+) tokens\) exceeds/.exec(describe(refusal))?.[1];
    if (!length) throw refusal;
    return Number(length) - padding;
  }

  async close(): Promise<void> {
    this.#runtime.stop(new EngineError("crashed", "The model was closed."));
  }

  #escape(messages: Message[]): Message[] {
    return messages.map(({ role, content }) => ({
      role,
      content: this.#vocabulary.escape(content),
    }));
  }

  #constraint({ grammar, schema }: Prompt) {
    if (grammar || !schema) return { grammar };
    // llama.cpp's JSON grammar allows indentation and a code fence, which only cost tokens.
    const bans = this.#vocabulary.layoutTokens.map((token) => [token, false]);
    return { json_schema: schema, logit_bias: Object.fromEntries(bans) };
  }

  /** `scored` gets the reply as far as it can be scored. If that is not all, it is written again. */
  #score(request: Request, scored: Chunk[]): Promise<Chunk[]> {
    const scoring = { ...request, logprobs: true, top_logprobs: 1 };
    return this.#complete(scoring, scored).catch((error) => {
      if (error instanceof SplitCharacter) return this.#complete(request);
      throw error;
    });
  }

  /** An aborted request keeps its turn until the worker has let go of it. */
  #complete({ messages, ...request }: Request, chunks: Chunk[] = []): Promise<Chunk[]> {
    return this.#queue.add(async () => {
      request.abortSignal?.throwIfAborted();
      await this.#runtime.run((wllama, alive) => {
        const onData = (chunk: Chunk) => {
          alive();
          chunks.push(chunk);
        };
        const options = { ...SETTINGS, ...request, stream: true as const, onData };
        const prompt = asChatML(messages, wllama.getChatTemplate() ?? "");
        return prompt
          ? wllama.createCompletion({ ...options, prompt })
          : wllama.createChatCompletion({ ...options, messages });
      });
      return chunks;
    });
  }
}

const SETTINGS = {
  temperature: 0,
  top_k: 1,
  cache_prompt: true,
  chat_template_kwargs: { enable_thinking: false },
  return_progress: true,
  stream_options: { include_usage: true },
};
