/**
 * Writes a reply greedily, in as few round trips to the GPU as it can.
 *
 * Where the next tokens can be guessed, from the grammar or from the prompt, one pass checks them
 * all, and the reply keeps those that the model would have chosen anyway. Where they cannot, and
 * there is no grammar, several passes are queued at once, each feeding on the one before.
 */

import type { Generation, OnText, Prompt } from "../engine";
import { parseGbnf } from "./grammar/gbnf";
import { fromJsonSchema } from "./grammar/json-schema";
import { type GrammarState, startOf } from "./grammar/matcher";
import { TokenFilter } from "./grammar/token-filter";
import { MAX_BATCH, MAX_OUTPUTS } from "./graph";
import { PromptLookup } from "./prompt-lookup";
import type { ChatTokenizer } from "./tokenizer";
import type { Choice, Transformer } from "./transformer";

/** A result takes up to about this long to reach the page, and the GPU needs work meanwhile. */
const READ_BACK_MS = 4;
const MAX_QUEUED = 8;

export class Generator {
  /** The tokens whose keys and values are in the model's cache. */
  #cached: number[] = [];
  /** A running mean of the time between the results of queued passes. */
  #passMs = READ_BACK_MS;
  #lazyFilter?: TokenFilter;
  /** The last constraint. Its states keep their masks, which saves work if it is used again. */
  #constraint?: { text: string; start: GrammarState };

  constructor(
    private readonly model: Transformer,
    private readonly tokenizer: ChatTokenizer,
  ) {}

  /** Calls must not overlap. When aborted, it rejects once the pass in hand has ended. */
  async generate(prompt: Prompt, signal: AbortSignal, onText?: OnText): Promise<Generation> {
    const { context } = this.model.config;
    const tokens = this.tokenizer.encode(prompt.messages);
    if (tokens.length >= context) {
      throw new Error(`The prompt's ${tokens.length} tokens exceed the context of ${context}.`);
    }
    const limit = Math.min(prompt.maxTokens, context - tokens.length);
    const decode = this.tokenizer.decoder();
    const reply: Generation = { text: "", finish: "length", promptTokens: tokens.length };
    let [outputTokens, logProbability] = [0, 0];

    for await (const choice of this.#choices(tokens, limit, this.#startState(prompt), signal)) {
      if (!outputTokens++ && prompt.scored) reply.firstConfidence = Math.exp(choice.logProbability);
      logProbability += choice.logProbability;
      if (this.tokenizer.stopTokens.has(choice.token)) {
        reply.finish = "stop";
        break;
      }
      const text = decode(choice.token);
      reply.text += text;
      if (text) onText?.(text);
    }
    return {
      ...reply,
      outputTokens,
      ...(prompt.scored && { confidence: Math.exp(logProbability) }),
    };
  }

  #startState({ grammar, schema }: Prompt): GrammarState | undefined {
    const text = grammar || JSON.stringify(schema);
    if (!text) return undefined;
    if (this.#constraint?.text !== text) {
      const start = startOf(grammar ? parseGbnf(grammar) : fromJsonSchema(schema ?? {}));
      this.#constraint = { text, start };
    }
    return this.#constraint.start;
  }

  /** `unread` has the tokens after those in the cache. Queued pass n reads n tokens further on. */
  async *#choices(
    prompt: number[],
    limit: number,
    start: GrammarState | undefined,
    signal: AbortSignal,
  ): AsyncGenerator<Choice> {
    const lookup = new PromptLookup(prompt);
    const reply: number[] = [];
    const queued: Promise<Choice[]>[] = [];
    let state = start;
    let unread = await this.#readAllButEnd(prompt, signal);

    while (reply.length < limit) {
      signal.throwIfAborted();
      const left = limit - reply.length;
      const most = Math.min(MAX_OUTPUTS, left) - 1;
      const forced = state ? this.#filter.forced(state, most) : [];
      const guess = forced.length ? forced : lookup.guess(reply, most);
      let choices: Choice[];
      if (queued.length || (!state && !guess.length && unread.length === 1)) {
        // Once there is a guess, the queue runs dry so that the guess can be checked.
        if (!guess.length) this.#fillQueue(queued, unread, left);
        choices = await this.#takeQueued(queued);
      } else {
        choices = await this.#check(unread, guess, state);
        if (guess.length && !forced.length) lookup.learn(choices.length > 1);
      }
      for (const choice of choices) {
        this.#cached.push(...unread);
        unread = [choice.token];
        reply.push(choice.token);
        yield choice;
        state &&= this.#filter.after(state, choice.token) as GrammarState;
      }
    }
  }

  /** Reads what is not cached, and returns an end that is short enough to share a pass with a guess. */
  async #readAllButEnd(prompt: number[], signal: AbortSignal): Promise<number[]> {
    const differs = prompt.findIndex((token, at) => token !== this.#cached[at]);
    // The last token is always run, for its prediction.
    this.#cached = prompt.slice(0, differs < 0 ? -1 : differs);
    while (prompt.length - this.#cached.length > MAX_BATCH - MAX_OUTPUTS) {
      signal.throwIfAborted();
      const position = this.#cached.length;
      const tokens = prompt.slice(position, Math.min(position + MAX_BATCH, prompt.length - 1));
      await this.model.run({ position, tokens, outputs: 0 });
      this.#cached.push(...tokens);
    }
    return prompt.slice(this.#cached.length);
  }

  /** Returns the model's choices up to and including the first that differs from the guess. */
  async #check(unread: number[], guess: number[], state?: GrammarState): Promise<Choice[]> {
    const states = state && this.#statesAlong(guess, state);
    const allowed = states ? guess.slice(0, states.length - 1) : guess;
    const choices = await this.model.run({
      position: this.#cached.length,
      tokens: [...unread, ...allowed],
      outputs: allowed.length + 1,
      masks: states?.map((each) => this.#filter.mask(each)),
    });
    return choices.slice(0, choices.findIndex(({ token }, at) => token !== allowed[at]) + 1);
  }

  /** The states before and after each token, as far as the grammar allows the tokens. */
  #statesAlong(tokens: number[], start: GrammarState): GrammarState[] {
    const states = [start];
    for (const token of tokens) {
      const next = this.#filter.after(states.at(-1) as GrammarState, token);
      if (!next) break;
      states.push(next);
    }
    return states;
  }

  /** Passes that are queued when the reply ends are wasted, so a slow GPU gets few. */
  #fillQueue(queued: Promise<Choice[]>[], unread: number[], left: number): void {
    const wanted = Math.min(1 + Math.ceil(READ_BACK_MS / this.#passMs), MAX_QUEUED, left);
    while (queued.length < wanted) {
      const position = this.#cached.length + queued.length;
      const pass = this.model.run({
        position,
        tokens: queued.length ? undefined : unread,
        outputs: 1,
      });
      // A failure is reported by the first pass that is waited for.
      pass.catch(() => {});
      queued.push(pass);
    }
  }

  async #takeQueued(queued: Promise<Choice[]>[]): Promise<Choice[]> {
    const started = performance.now();
    const choices = await (queued.shift() as Promise<Choice[]>);
    this.#passMs += (performance.now() - started - this.#passMs) / 8;
    return choices;
  }

  get #filter(): TokenFilter {
    this.#lazyFilter ??= new TokenFilter(this.tokenizer.pieces, this.tokenizer.stopTokens);
    return this.#lazyFilter;
  }
}
