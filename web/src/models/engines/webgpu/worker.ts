/** Tabside's own engine, which runs GGUF models on WebGPU. */

import { readGguf } from "../gguf/file";
import { hostEngine } from "../worker-host";
import { Generator } from "./generator";
import { requestDevice } from "./gpu";
import { selfCheck } from "./self-check";
import { ChatTokenizer } from "./tokenizer";
import { Transformer } from "./transformer";

hostEngine(async ({ files, context }) => {
  const [model, device] = await Promise.all([readGguf([...files.values()]), requestDevice()]);
  const [transformer, tokenizer] = await Promise.all([
    Transformer.load(device, model, context),
    // The tokenizer is built while the GPU compiles the self-check's shaders.
    Promise.resolve().then(() => new ChatTokenizer(model.metadata)),
    selfCheck(device),
  ]);
  // This shows that the weights fitted, before anyone is told that the model is ready.
  await transformer.run({ position: 0, tokens: [0], outputs: 1 });
  const generator = new Generator(transformer, tokenizer);
  return {
    generate: (prompt, signal, onText) => generator.generate(prompt, signal, onText),
    countTokens: (messages) => tokenizer.encode(messages).length,
  };
});
