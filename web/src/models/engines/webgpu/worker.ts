/** Tabside's own engine, which runs GGUF models on WebGPU. */

import { readGguf } from "../gguf/file";
import { hostEngine } from "../worker-host";
import { Generator } from "./generator";
import { requestDevice } from "./gpu";
import { checkAgainstStored, checkKernelsAgree } from "./self-check";
import { ChatTokenizer } from "./tokenizer";
import { Transformer } from "./transformer";

hostEngine(async ({ files, context }) => {
  const [model, device] = await Promise.all([readGguf([...files.values()]), requestDevice()]);
  const [transformer, tokenizer] = await Promise.all([
    Transformer.load(device, model, context),
    // The tokenizer holds up this thread, so it is built once the GPU has other work in hand.
    checkAgainstStored(device).then(() => new ChatTokenizer(model.metadata)),
  ]);
  await checkKernelsAgree(transformer);
  const generator = new Generator(transformer, tokenizer);
  return {
    generate: (prompt, signal, onText) => generator.generate(prompt, signal, onText),
    countTokens: (messages) => tokenizer.encode(messages).length,
  };
});
