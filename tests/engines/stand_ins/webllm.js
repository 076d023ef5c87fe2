/** WebLLM's engine without a model, with the lock that a half-read stream keeps. */

import { CONTEXT, counting, fitting, length } from "./weights";

export class MLCEngine {
  chat = { completions: { create: (request) => this.#create(request) } };

  async reload() {
    this.device = await (await navigator.gpu.requestAdapter()).requestDevice();
  }

  async interruptGenerate() {
    this.interrupted = true;
  }

  async #create({ messages, max_tokens, response_format: format }) {
    if (this.locked) await new Promise(() => {});
    if (messages[0].content === "lose the GPU") await new Promise(() => this.device.destroy());
    if (length(messages) > CONTEXT) throw new Error("Prompt tokens exceed context window size");
    Object.assign(this, { locked: true, interrupted: false });
    const fixed = format?.grammar ? "paint red" : format && JSON.stringify(fitting(JSON.parse(format.schema)));
    return this.#stream(fixed ? [fixed] : counting(max_tokens), fixed ? "stop" : "length");
  }

  async *#stream(pieces, finish_reason) {
    let completion_tokens = 0;
    for await (const content of pieces) {
      if (this.interrupted) break;
      completion_tokens++;
      yield { choices: [{ delta: { content } }] };
    }
    yield { choices: [{ delta: {}, finish_reason }] };
    yield { choices: [], usage: { prompt_tokens: 1, completion_tokens } };
    this.locked = false;
  }
}
