/** The kernels of a forward pass, in order, and the buffers between them. */

import type { Config } from "./architecture";
import type { Gpu } from "./gpu";
import { attention } from "./kernels/attention";
import { embed } from "./kernels/embed";
import { headNorm } from "./kernels/head-norm";
import { matmul } from "./kernels/matmul";
import type { Matrix } from "./kernels/matrix";
import { matvec } from "./kernels/matvec";
import { type Norm, normalize } from "./kernels/normalize";
import { maskWords, paddedVocabulary, sample } from "./kernels/sample";
import type { Kernel, Shader } from "./kernels/shader";
import { storeAdded, storeGated, storePlain, storeRotated } from "./kernels/stores";
import type { Layer, Weights } from "./weights";

/** The most tokens that go through the model together, and the most that get a prediction. */
export const MAX_BATCH = 512;
export const MAX_OUTPUTS = 8;

/** How many tokens share each read of the weights. */
export type Sharing = 1 | 4 | 64;

export class Graph {
  readonly buffers;
  /** For each run of a layer. */
  readonly #caches: GPUBuffer[];

  constructor(
    gpu: Gpu,
    private readonly config: Config,
    private readonly weights: Weights,
  ) {
    const { width, feedForward, heads, kvHeads, headSize, vocabulary, context } = config;
    const floats = (each: number) => gpu.buffer(4 * each * Math.min(MAX_BATCH, context));
    this.buffers = {
      tokens: gpu.buffer(4 * (context + 1)),
      state: floats(width),
      normalized: floats(width),
      queries: floats(heads * headSize),
      attended: floats(heads * headSize),
      // It also holds the projection until a head norm has read it.
      hidden: floats(Math.max(feedForward, (heads + 2 * kvHeads) * headSize)),
      logits: gpu.buffer(4 * paddedVocabulary(vocabulary) * MAX_OUTPUTS),
      masks: gpu.buffer(4 * maskWords(vocabulary) * MAX_OUTPUTS),
      choices: gpu.buffer(8 * MAX_OUTPUTS),
    };
    const cacheBytes = context * 2 * kvHeads * headSize * 2;
    const length = config.layers * config.loops;
    this.#caches = Array.from({ length }, () => gpu.buffer(cacheBytes));
  }

  /** From tokens to their last states, in stages of about one layer. */
  body(sharing: Sharing): Kernel[][] {
    const { config, weights } = this;
    const { tokens, state } = this.buffers;
    const stages = [weights.embedding.map((slice) => embed(slice, tokens, state))];
    for (const [run, cache] of this.#caches.entries()) {
      const at = run % config.layers;
      if (run > 0 && at === 0 && config.loopNorm) {
        stages.push([normalize(config.width, this.#norm(weights.finalNorm), state, state)]);
      }
      stages.push(this.#layer(weights.layers[at] as Layer, cache, sharing));
    }
    return stages;
  }

  /** From the last states to the chosen tokens. */
  head(tokens: 1 | 4): Kernel[] {
    const { config, weights, buffers } = this;
    const store = storePlain(buffers.logits, paddedVocabulary(config.vocabulary));
    const options = { tokens, norm: this.#norm(weights.finalNorm), outputsOnly: true };
    return [
      ...weights.output.map((slice) => matvec(slice, buffers.state, store, options)),
      sample(config.vocabulary, buffers),
    ];
  }

  #layer(layer: Layer, cache: GPUBuffer, sharing: Sharing): Kernel[] {
    const { config } = this;
    const { width, feedForward, heads, kvHeads, headSize } = config;
    const { state, normalized, queries, attended, hidden } = this.buffers;

    const multiply = (matrix: Matrix, input: GPUBuffer, store: Shader, gains?: GPUBuffer) => {
      const norm = gains && this.#norm(gains);
      if (sharing !== 64) {
        return matrix.map((slice) => matvec(slice, input, store, { tokens: sharing, norm }));
      }
      const products = matrix.map((slice) => matmul(slice, norm ? normalized : input, store));
      return norm ? [normalize(width, norm, input, normalized), ...products] : products;
    };

    const { rotations } = this.weights;
    const rotated = storeRotated(config, { queries, cache, rotations, biases: layer.biases });
    const projected = layer.headNorm
      ? storePlain(hidden, (heads + 2 * kvHeads) * headSize)
      : rotated;
    return [
      ...multiply(layer.projection, state, projected, layer.attentionNorm),
      ...(layer.headNorm ? [headNorm(config, hidden, layer.headNorm, rotated)] : []),
      attention(config, queries, cache, attended),
      ...multiply(layer.attentionOutput, attended, storeAdded(state, width)),
      ...multiply(layer.gateAndUp, state, storeGated(hidden, feedForward), layer.feedForwardNorm),
      ...multiply(layer.down, hidden, storeAdded(state, width)),
    ];
  }

  #norm(gains: GPUBuffer): Norm {
    return { gains, epsilon: this.config.epsilon };
  }
}
