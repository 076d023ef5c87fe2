/** GGUF models through wllama, which is llama.cpp in a worker. */

import type { ChatCompletionChunk, RawCompletionChunk } from "@wllama/wllama";
import { untilAborted } from "../../../shared/abort";
import type { Writer } from "../../../shared/api";
import { errorMessage } from "../../../shared/errors";
import { Queue } from "../../../shared/queue";
import { EngineError } from "../../errors";
import type { ChatMessage, Device, Engine, Generation, Prompt } from "../engine";
import { asChatML } from "./chatml";
import { reduceGpuCalls } from "./gpu-calls";
import { speedUpMatmul } from "./matmul";
import { Runtime, SplitCharacterError } from "./runtime";
import { ModelTokens } from "./tokens";

type Chunk = ChatCompletionChunk | RawCompletionChunk;
type ChunkChoice = Chunk["choices"][number];
type CompletionRequest = { messages: ChatMessage[]; max_tokens: number; abortSignal?: AbortSignal };

export const GPU_PATCHES = [reduceGpuCalls, speedUpMatmul];

const textOf = (choice: ChunkChoice) =>
  "text" in choice ? choice.text : (choice.delta.content ?? "");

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
      ModelTokens.read(new Blob(blobs)),
      runtime.load(blobs, writer.context, device),
    ]);
    const [tokens] = await untilAborted(loading, signal);
    return new WllamaEngine(writer, runtime, tokens);
  } catch (error) {
    runtime.stop(error);
    if (signal.aborted || error instanceof EngineError) throw error;
    throw new EngineError("crashed", `The model did not load: ${errorMessage(error)}`);
  }
}

class WllamaEngine implements Engine {
  readonly #runtime: Runtime;
  readonly #tokens: ModelTokens;
  readonly #queue = new Queue();

  constructor(
    readonly writer: Writer,
    runtime: Runtime,
    tokens: ModelTokens,
  ) {
    this.#runtime = runtime;
    this.#tokens = tokens;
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
    const choices = chunks.flatMap<ChunkChoice>((chunk) => chunk.choices);
    const finish = choices.findLast((choice) => choice.finish_reason)?.finish_reason;
    const usage = chunks.findLast((chunk) => chunk.usage)?.usage;
    const scores = scored
      .flatMap<ChunkChoice>((chunk) => chunk.choices)
      .flatMap(({ logprobs }) => logprobs?.content ?? []);
    return {
      text: this.#tokens.unescape(choices.map(textOf).join("")),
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
  async countTokens(messages: ChatMessage[]): Promise<number> {
    // llama.cpp rounds the context up to a multiple of 256.
    const padding = this.writer.context + 256;
    const padded = this.#escape(messages);
    const last = padded.at(-1);
    if (!last) return 0;
    last.content += this.#tokens.filler.repeat(padding);
    const refusal = await this.#complete({ messages: padded, max_tokens: 1 }).catch((e) => e);
    const length = /request \((\d+) tokens\) exceeds/.exec(errorMessage(refusal))?.[1];
    if (!length) throw refusal;
    return Number(length) - padding;
  }

  async close(): Promise<void> {
    this.#runtime.stop(new EngineError("crashed", "The model was closed."));
  }

  #escape(messages: ChatMessage[]): ChatMessage[] {
    return messages.map(({ role, content }) => ({
      role,
      content: this.#tokens.escape(content),
    }));
  }

  #constraint({ grammar, schema }: Prompt) {
    if (grammar || !schema) return { grammar };
    // llama.cpp's JSON grammar allows indentation and a code fence, which only cost tokens.
    const bans = this.#tokens.layoutTokens.map((token) => [token, false]);
    return { json_schema: schema, logit_bias: Object.fromEntries(bans) };
  }

  /** `scored` gets the reply as far as it can be scored. If that is not all, it is written again. */
  #score(request: CompletionRequest, scored: Chunk[]): Promise<Chunk[]> {
    const scoring = { ...request, logprobs: true, top_logprobs: 1 };
    return this.#complete(scoring, scored).catch((error) => {
      if (error instanceof SplitCharacterError) return this.#complete(request);
      throw error;
    });
  }

  /** An aborted request holds the queue until the worker has finished with it. */
  #complete({ messages, ...request }: CompletionRequest, chunks: Chunk[] = []): Promise<Chunk[]> {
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
