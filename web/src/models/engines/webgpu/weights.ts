/** Finds a model's tensors by their GGUF names, and arranges them as the kernels read them. */

import { UnsupportedError } from "../../errors";
import type { GgufModel, Tensor } from "../gguf/file";
import type { Config } from "./architecture";
import { FORMATS } from "./formats";
import type { Gpu } from "./gpu";
import { type Matrix, rowBytes } from "./kernels/matrix";
import { interleavedRow } from "./kernels/repack";
import type { Rows, Uploader } from "./upload";

const F32 = 0;

export interface Layer {
  attentionNorm: GPUBuffer;
  /** The rows of the queries, keys and values, with the rows that RoPE pairs side by side. */
  projection: Matrix;
  biases?: GPUBuffer;
  headNorm?: GPUBuffer;
  attentionOutput: Matrix;
  feedForwardNorm: GPUBuffer;
  /** The rows of the gate and up matrices, in turn. */
  gateAndUp: Matrix;
  down: Matrix;
}

export interface Weights {
  embedding: Matrix;
  layers: Layer[];
  finalNorm: GPUBuffer;
  output: Matrix;
  rotations: GPUBuffer;
}

/** The matrices are empty until `uploader` has run. */
export async function arrangeWeights(
  { tensors }: GgufModel,
  config: Config,
  gpu: Gpu,
  uploader: Uploader,
): Promise<Weights> {
  const { width, feedForward, heads, kvHeads, headSize, vocabulary } = config;
  const file = new TensorReader(tensors);
  const interleaved = config.rotatesHalves ? headSize : 0;
  const projections = [
    { name: "attn_q", count: heads * headSize, interleaved },
    { name: "attn_k", count: kvHeads * headSize, interleaved },
    { name: "attn_v", count: kvHeads * headSize, interleaved: 0 },
  ];
  const matrix = (name: string, columns: number, count: number) =>
    uploader.add(columns, [file.rows(`${name}.weight`, columns, count)]);
  const joined = async (...parts: Promise<number[]>[]) =>
    gpu.bufferOf(new Float32Array((await Promise.all(parts)).flat()));
  const norm = (name: string) => joined(file.vector(`${name}.weight`, width));

  async function layer(prefix: string): Promise<Layer> {
    const stacked = projections.map(({ name, count, interleaved }) =>
      file.rows(`${prefix}${name}.weight`, width, count, interleaved),
    );
    const gateAndUp = ["gate", "up"].map((name) =>
      file.rows(`${prefix}ffn_${name}.weight`, width, feedForward, 2 * feedForward),
    );
    if (gateAndUp[0]?.format !== gateAndUp[1]?.format) {
      throw new UnsupportedError("its gate and up matrices differ in format");
    }
    const biases = () =>
      projections.map(({ name, count, interleaved }) =>
        file.vector(`${prefix}${name}.bias`, count, interleaved),
      );
    const headGains = () =>
      ["q", "k"].map((name) =>
        file.vector(`${prefix}attn_${name}_norm.weight`, headSize, interleaved),
      );
    return {
      projection: uploader.add(width, stacked),
      attentionOutput: matrix(`${prefix}attn_output`, heads * headSize, width),
      gateAndUp: uploader.add(width, gateAndUp),
      down: matrix(`${prefix}ffn_down`, feedForward, width),
      attentionNorm: await norm(`${prefix}attn_norm`),
      feedForwardNorm: await norm(`${prefix}ffn_norm`),
      biases: config.biases ? await joined(...biases()) : undefined,
      headNorm: config.headNorm ? await joined(...headGains()) : undefined,
    };
  }

  const embedding = matrix("token_embd", width, vocabulary);
  const layers = Array.from({ length: config.layers }, (_, at) => layer(`blk.${at}.`));
  const weights = {
    embedding,
    layers: await Promise.all(layers),
    finalNorm: await norm("output_norm"),
    output: tensors.has("output.weight") ? matrix("output", width, vocabulary) : embedding,
    rotations: gpu.bufferOf(await rotations(config, file)),
  };
  file.requireAllUsed();
  return weights;
}

/** A GPU's own sine loses accuracy on large angles, so the table is worked out here. */
async function rotations({ context, headSize, ropeBase }: Config, file: TensorReader) {
  const pairs = headSize / 2;
  // Llama 3 slows its low frequencies by these factors.
  const name = "rope_freqs.weight";
  const slowing = file.tensors.has(name) ? await file.vector(name, pairs) : [];
  const table = new Float32Array(context * headSize);
  for (let pair = 0; pair < pairs; pair++) {
    const frequency = ropeBase ** (-pair / pairs) / (slowing[pair] ?? 1);
    for (let position = 0; position < context; position++) {
      table[position * headSize + 2 * pair] = Math.cos(position * frequency);
      table[position * headSize + 2 * pair + 1] = Math.sin(position * frequency);
    }
  }
  return table;
}

class TensorReader {
  readonly #unused: Set<string>;

  constructor(readonly tensors: Map<string, Tensor>) {
    this.#unused = new Set(tensors.keys());
  }

  rows(name: string, columns: number, count: number, interleaved = 0): Rows {
    const tensor = this.#find(name, [columns, count]);
    const format = FORMATS[tensor.type];
    if (!format) throw new UnsupportedError(`its ${name} has GGML type ${tensor.type}`);
    return {
      data: bytesOf(name, tensor, count * rowBytes(format, columns)),
      format,
      count,
      interleaved,
    };
  }

  async vector(name: string, length: number, interleaved = 0): Promise<number[]> {
    const tensor = this.#find(name, [length]);
    if (tensor.type !== F32) throw new UnsupportedError(`its ${name} has GGML type ${tensor.type}`);
    const stored = new Float32Array(await bytesOf(name, tensor, 4 * length).arrayBuffer());
    const values = new Array<number>(length);
    for (const [at, value] of stored.entries()) values[interleavedRow(at, interleaved)] = value;
    return values;
  }

  /** A tensor that no kernel reads, such as an extra bias, would change the right result. */
  requireAllUsed(): void {
    const [name] = this.#unused;
    if (name) throw new UnsupportedError(`it has a tensor ${name}`);
  }

  #find(name: string, shape: number[]): Tensor {
    const tensor = this.tensors.get(name);
    if (tensor?.shape.join() !== shape.join()) {
      throw new UnsupportedError(`it has no ${name} of shape ${shape.join(" × ")}`);
    }
    this.#unused.delete(name);
    return tensor as Tensor;
  }
}

function bytesOf(name: string, { data }: Tensor, size: number): Blob {
  if (data.size < size) throw new Error(`the file ends in the middle of ${name}`);
  return data.slice(0, size);
}
