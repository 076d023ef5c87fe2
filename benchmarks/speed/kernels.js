/** The WebGPU engine beneath its text interface: its predictions, and the time of each kernel. */

import { readGguf } from "../../web/src/models/engines/gguf/file";
import { requestDevice } from "../../web/src/models/engines/webgpu/gpu";
import { ChatTokenizer } from "../../web/src/models/engines/webgpu/tokenizer";
import { Transformer } from "../../web/src/models/engines/webgpu/transformer";
import { writerFor } from "./engines";

/** One pass for each kernel that multiplies, in turn. */
const PASS_LENGTHS = [66, 8, 1, 1, 1, 1, 4];

async function withModel(work) {
  const { writer, blobs } = await writerFor("default", "writer");
  const [file, device] = [await readGguf(blobs), await requestDevice()];
  try {
    return await work(await Transformer.load(device, file, writer.context), file, device);
  } finally {
    device.destroy();
  }
}

/** The text's tokens, and the engine's top token after each position that it predicted. */
export const topTokens = (content, length) =>
  withModel(async (model, file) => {
    const chat = [{ role: "user", content }];
    const tokens = new ChatTokenizer(file.metadata).encode(chat).slice(0, length);
    const top = {};
    for (let [position, pass] = [0, 0]; position < tokens.length; pass++) {
      const batch = tokens.slice(position, position + PASS_LENGTHS[pass % PASS_LENGTHS.length]);
      const outputs = Math.min(batch.length, 8);
      const choices = await model.run({ position, tokens: batch, outputs });
      position += batch.length;
      for (const [at, { token }] of choices.entries()) top[position - outputs + at] = token;
    }
    return { tokens, top };
  });

/** For each size of batch, the microseconds that each of a layer's kernels takes, then the head's. */
export const kernelTimes = (rounds) =>
  withModel(async ({ programs, buffers }, _file, device) => {
    async function time(dispatches, batch) {
      const fields = [batch.position, batch.count, batch.outputs, 0];
      device.queue.writeBuffer(buffers.batch, 0, new Uint32Array(fields));
      await device.queue.onSubmittedWorkDone();
      const started = performance.now();
      for (let round = 0; round < rounds; round++) {
        const encoder = device.createCommandEncoder();
        const pass = encoder.beginComputePass();
        for (const { pipeline, group, grid } of dispatches) {
          pass.setPipeline(pipeline);
          pass.setBindGroup(0, group);
          pass.dispatchWorkgroups(...grid(batch));
        }
        pass.end();
        device.queue.submit([encoder.finish()]);
      }
      await device.queue.onSubmittedWorkDone();
      return Math.round((1000 * (performance.now() - started)) / rounds / dispatches.length);
    }

    const times = {};
    for (const [count, sharing] of [[1, 1], [4, 4], [64, 4], [128, 64], [512, 64]]) {
      const batch = { position: 512, count, outputs: 1 };
      const [, ...stages] = programs.body[sharing];
      const layers = stages.filter(({ length }) => length === stages[0].length);
      // A kernel runs in every layer in turn, so that its weights are not in the GPU's cache.
      const kernels = layers[0].map((_, at) => layers.map((layer) => layer[at]));
      times[count] = [];
      for (const each of [...kernels, ...programs.head[1].map((one) => [one])]) {
        times[count].push(await time(each, batch));
      }
    }
    return times;
  });
