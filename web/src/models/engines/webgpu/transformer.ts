/** A model on the GPU, which takes batches of tokens and predicts the tokens after them. */

import { EngineError } from "../../errors";
import type { GgufModel } from "../gguf/file";
import { type Config, readConfig } from "./architecture";
import { Gpu, type Program } from "./gpu";
import { Graph, type Sharing } from "./graph";
import { maskWords, paddedVocabulary } from "./kernels/sample";
import { type Batch, join, type Kernel, uniform } from "./kernels/shader";
import { Uploader } from "./upload";
import { arrangeWeights } from "./weights";

/** Up to this many tokens, `matvec` beats `matmul`, whose few workgroups leave most of a GPU idle. */
const MAX_FOR_MATVEC = 64;

export interface Pass {
  /** Of its first token. The model must have seen every token before it. */
  position: number;
  /** Up to `MAX_BATCH`. Without them, the input is the token that the last pass chose. */
  tokens?: number[];
  /** How many of the last tokens get a prediction, up to `MAX_OUTPUTS`. */
  outputs: number;
  /** For each output, a bit for each token that it may be. */
  masks?: Uint32Array<ArrayBuffer>[];
}

export interface Choice {
  token: number;
  /** Among all tokens, whatever the mask. */
  logProbability: number;
}

type Dispatch = Program & Pick<Kernel, "grid">;

interface Programs {
  body: Record<Sharing, Dispatch[][]>;
  head: Record<1 | 4, Dispatch[]>;
}

export class Transformer {
  private constructor(
    readonly config: Config,
    private readonly gpu: Gpu,
    private readonly buffers: Graph["buffers"] & { batch: GPUBuffer },
    private readonly programs: Programs,
  ) {}

  /** A matrix that is larger than `largestBuffer` is split over several buffers. */
  static async load(
    device: GPUDevice,
    model: GgufModel,
    context: number,
    largestBuffer = device.limits.maxStorageBufferBindingSize,
  ): Promise<Transformer> {
    const config = readConfig(model, context);
    const gpu = new Gpu(device);
    const uploader = new Uploader(gpu, largestBuffer);
    const graph = new Graph(gpu, config, await arrangeWeights(model, config, gpu, uploader));
    const batch = gpu.buffer(16, GPUBufferUsage.UNIFORM);
    const [, programs] = await Promise.all([uploader.run(), compile(gpu, graph, batch)]);
    return new Transformer(config, gpu, { ...graph.buffers, batch }, programs);
  }

  /** The work is queued before this returns, so further passes can follow without waiting. */
  async run({ position, tokens, outputs, masks }: Pass): Promise<Choice[]> {
    const { buffers, programs } = this;
    const { device } = this.gpu;
    const count = tokens?.length ?? 1;
    const batch = { position, count, outputs };
    const fields = new Uint32Array([position, count, outputs, masks ? 1 : 0]);
    device.queue.writeBuffer(buffers.batch, 0, fields);
    if (tokens) device.queue.writeBuffer(buffers.tokens, 4 * position, new Uint32Array(tokens));
    for (const [at, mask] of masks?.entries() ?? []) {
      device.queue.writeBuffer(buffers.masks, 4 * at * maskWords(this.config.vocabulary), mask);
    }

    const head = outputs ? programs.head[outputs === 1 ? 1 : 4] : [];
    const sharing = count === 1 ? 1 : count <= MAX_FOR_MATVEC ? 4 : 64;
    const stages = programs.body[sharing];
    // An operating system resets a GPU whose one submission takes seconds, as a long batch might.
    const alone = sharing === 64 ? stages : [];
    for (const stage of alone) device.queue.submit([encode(device, [stage], batch).finish()]);
    const encoder = encode(device, [...stages.slice(alone.length), head], batch);

    const view = new DataView(await this.gpu.read(buffers.choices, encoder));
    return Array.from({ length: outputs }, (_, at) => {
      const logProbability = view.getFloat32(8 * at + 4, true);
      if (!Number.isFinite(logProbability)) {
        throw new EngineError("crashed", "the GPU's results are not numbers");
      }
      return { token: view.getUint32(8 * at, true), logProbability };
    });
  }

  /** Of one output of the last pass. */
  async logits(output: number): Promise<Float32Array> {
    const { vocabulary } = this.config;
    const bytes = await this.gpu.read(this.buffers.logits);
    return new Float32Array(bytes, 4 * output * paddedVocabulary(vocabulary), vocabulary);
  }

  free(): void {
    this.gpu.free();
  }
}

async function compile(gpu: Gpu, graph: Graph, batch: GPUBuffer): Promise<Programs> {
  const shared = uniform("batch", batch, ["position", "count", "outputs", "masked"]);
  const stage = (kernels: Kernel[]) =>
    Promise.all(
      kernels.map(async (each) => ({
        ...(await gpu.compile(join(shared, each))),
        grid: each.grid,
      })),
    );
  const body = (sharing: Sharing) => Promise.all(graph.body(sharing).map(stage));
  const [one, few, many, oneHead, fewHeads] = await Promise.all([
    body(1),
    body(4),
    body(64),
    stage(graph.head(1)),
    stage(graph.head(4)),
  ]);
  return { body: { 1: one, 4: few, 64: many }, head: { 1: oneHead, 4: fewHeads } };
}

function encode(device: GPUDevice, stages: Dispatch[][], batch: Batch): GPUCommandEncoder {
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  for (const { pipeline, group, grid } of stages.flat()) {
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, group);
    pass.dispatchWorkgroups(...grid(batch));
  }
  pass.end();
  return encoder;
}
