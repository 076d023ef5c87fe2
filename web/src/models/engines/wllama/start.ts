/** GGUF models through wllama, which is llama.cpp in a worker. */

import type { ChatCompletionChunk, RawCompletionChunk } from "@wllama/wllama";
import { untilAborted } from "../../../shared/abort";
import type { Writer } from "../../../shared/api";
import { errorMessage } from "../../../shared/errors";
import { Queue } from "../../../shared/queue";
import { EngineError } from "../../errors";
import { sizeOf } from "../../size";
import type { ChatMessage, Device, Engine, Generation, OnText, Prompt } from "../engine";
import { type Metadata, readGguf } from "../gguf/file";
import { readVocabulary, SpecialTokens } from "../gguf/special-tokens";
import { asChatML } from "./chatml";
import { Runtime, SplitCharacterError } from "./runtime";
import { SavedPrompts } from "./saved-prompts";

type Chunk = ChatCompletionChunk | RawCompletionChunk;
type ChunkChoice = Chunk["choices"][number];
type CompletionRequest = {
  messages: ChatMessage[];
  max_tokens: number;
  abortSignal?: AbortSignal;
  onText?: OnText;
};

/** A line break, tab or backtick, as byte-level BPE and SentencePiece spell them. */
const LAYOUT = { gpt2: /[Ċĉ`]/, other: /[\n\t`]|^<0x(09|0A|60)>$/ };

const textOf = (choice: ChunkChoice) =>
  "text" in choice ? choice.text : (choice.delta.content ?? "");

/** `fallback` is as in `Engine`. */
export async function start(
  writer: Writer,
  blobs: Blob[],
  device: Device,
  signal: AbortSignal,
  fallback?: string,
): Promise<Engine> {
  signal.throwIfAborted();
  const runtime = new Runtime();
  const load = (runtime: Runtime) => runtime.load(blobs, writer.context, device);
  try {
    const [{ metadata }] = await untilAborted(
      Promise.all([readGguf(blobs), load(runtime)]),
      signal,
    );
    return new WllamaEngine(writer, metadata, runtime, load, fallback);
  } catch (error) {
    runtime.stop(error);
    if (signal.aborted || error instanceof EngineError) throw error;
    throw new EngineError("crashed", `The model did not load: ${errorMessage(error)}`);
  }
}

class WllamaEngine implements Engine {
  readonly #special: SpecialTokens;
  /** Text that is always exactly one token, whatever surrounds it. */
  readonly #filler: string;
  /** The tokens that indent JSON or fence it. A JSON string can escape these characters. */
  readonly #layoutTokens: number[];
  readonly #saved: SavedPrompts;
  readonly #queue = new Queue();

  constructor(
    readonly writer: Writer,
    metadata: Metadata,
    private runtime: Runtime,
    private readonly load: (runtime: Runtime) => Promise<void>,
    readonly fallback?: string,
  ) {
    const vocabulary = readVocabulary(metadata);
    const layout = metadata["tokenizer.ggml.model"] === "gpt2" ? LAYOUT.gpt2 : LAYOUT.other;
    this.#special = new SpecialTokens(vocabulary);
    this.#filler = vocabulary.tokens[vocabulary.eos] ?? "";
    this.#layoutTokens = vocabulary.tokens.flatMap((token, id) => (layout.test(token) ? id : []));
    this.#saved = new SavedPrompts(metadata, sizeOf(writer));
  }

  async generate(prompt: Prompt, signal: AbortSignal, onText?: OnText): Promise<Generation> {
    const request = {
      messages: this.#special.escape(prompt.messages),
      max_tokens: prompt.maxTokens,
      abortSignal: signal,
      ...this.#constraint(prompt),
    };
    const scored: Chunk[] = [];
    const completing = prompt.scored
      ? this.#score(request, scored)
      : this.#complete({ ...request, onText });
    const chunks = await untilAborted(completing, signal);
    const choices = chunks.flatMap<ChunkChoice>((chunk) => chunk.choices);
    const finish = choices.findLast((choice) => choice.finish_reason)?.finish_reason;
    const usage = chunks.findLast((chunk) => chunk.usage)?.usage;
    const scores = scored
      .flatMap<ChunkChoice>((chunk) => chunk.choices)
      .flatMap(({ logprobs }) => logprobs?.content ?? []);
    const text = this.#special.unescape(choices.map(textOf).join(""));
    // A scored reply may have been written twice, so it is passed on only when it is whole.
    if (prompt.scored) onText?.(text);
    return {
      text,
      finish: finish === "stop" || finish === "length" ? finish : undefined,
      promptTokens: usage?.prompt_tokens,
      outputTokens: usage?.completion_tokens,
      ...(prompt.scored && {
        confidence: Math.exp(scores.reduce((sum, { logprob }) => sum + logprob, 0)),
        firstConfidence: Math.exp(scores[0]?.logprob ?? 0),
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
    const padded = this.#special.escape(messages);
    const last = padded.at(-1);
    if (!last) return 0;
    last.content += this.#filler.repeat(padding);
    const refusal = await this.#complete({ messages: padded, max_tokens: 1 }).catch((e) => e);
    const length = /request \((\d+) tokens\) exceeds/.exec(errorMessage(refusal))?.[1];
    if (!length) throw refusal;
    return Number(length) - padding;
  }

  async close(): Promise<void> {
    this.runtime.stop(new EngineError("crashed", "The model was closed."));
  }

  #constraint({ grammar, schema }: Prompt) {
    if (grammar || !schema) return { grammar };
    // llama.cpp's JSON grammar allows indentation and a code fence, which only cost tokens.
    const bans = this.#layoutTokens.map((token) => [token, false]);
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
  #complete(
    { messages, onText, ...request }: CompletionRequest,
    chunks: Chunk[] = [],
  ): Promise<Chunk[]> {
    let sent = false;
    const completed = this.#queue.add(async () => {
      request.abortSignal?.throwIfAborted();
      sent = true;
      await this.runtime.run((wllama, alive) => {
        const onData = (chunk: Chunk) => {
          alive();
          chunks.push(chunk);
          const piece = this.#special.unescape(chunk.choices.map(textOf).join(""));
          if (piece) onText?.(piece);
        };
        const options = { ...SETTINGS, ...request, stream: true as const, onData };
        const prompt = asChatML(messages, wllama.getChatTemplate() ?? "");
        return prompt
          ? wllama.createCompletion({ ...options, prompt })
          : wllama.createChatCompletion({ ...options, messages });
      });
      return chunks;
    });
    // This runs after the reply has been returned, so no one waits for a restart unless they must.
    void this.#queue.add(async () => {
      if (sent) this.#saved.record(chunks.findLast((chunk) => chunk.usage)?.usage ?? undefined);
      if (this.#saved.full && !this.runtime.signal.aborted) await this.#restart();
    });
    return completed;
  }

  /** If it fails, the next request reports why. */
  async #restart(): Promise<void> {
    this.runtime.stop(new EngineError("crashed", "The model was restarted."));
    const runtime = new Runtime();
    this.runtime = runtime;
    this.#saved.clear();
    await this.load(runtime).catch((error) => runtime.stop(error));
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
