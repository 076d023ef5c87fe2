/** The architectures that the engine runs, as their differences from Llama. */

import { UnsupportedError } from "../../errors";
import { type GgufModel, requireKey } from "../gguf/file";

interface Architecture {
  /** RoPE pairs each value of a head's first half with one of its second, not with its neighbour. */
  rotatesHalves?: boolean;
  /** The query, key and value projections have biases. */
  biases?: boolean;
  /** Each head of the queries and keys is normalised before RoPE. */
  headNorm?: boolean;
  /** The layers run `num_loops` times, each time with a cache of their own. */
  looped?: boolean;
}

const ARCHITECTURES: Record<string, Architecture> = {
  llama: {},
  qwen2: { rotatesHalves: true, biases: true },
  qwen3: { rotatesHalves: true, headNorm: true },
  nanbeige: { looped: true },
};

/** The attention kernel divides its threads evenly among a head's values. */
const HEAD_SIZES = [32, 64, 128, 256];

export interface Config extends Architecture {
  layers: number;
  loops: number;
  /** Whether the final norm is also applied between two loops. */
  loopNorm: boolean;
  width: number;
  feedForward: number;
  heads: number;
  kvHeads: number;
  headSize: number;
  vocabulary: number;
  context: number;
  epsilon: number;
  ropeBase: number;
}

export function readConfig({ metadata, tensors }: GgufModel, context: number): Config {
  const name = requireKey<string>(metadata, "general.architecture");
  const architecture = ARCHITECTURES[name];
  if (!architecture) throw new UnsupportedError(`its architecture is ${name}`);
  const optional = (key: string) => metadata[`${name}.${key}`];
  const number = (key: string, fallback?: number) => {
    const value = optional(key) ?? fallback ?? requireKey(metadata, `${name}.${key}`);
    if (typeof value !== "number") throw new UnsupportedError(`its ${key} differs by layer`);
    return value;
  };

  const [width, heads] = [number("embedding_length"), number("attention.head_count")];
  const headSize = number("attention.key_length", width / heads);
  if (!HEAD_SIZES.includes(headSize)) throw new UnsupportedError(`its heads have size ${headSize}`);
  if (number("rope.dimension_count", headSize) !== headSize) {
    throw new UnsupportedError("it rotates only part of each head");
  }
  if ((optional("rope.scaling.type") ?? "none") !== "none" || optional("rope.scale_linear")) {
    throw new UnsupportedError("it scales its positions");
  }
  return {
    ...architecture,
    layers: number("block_count"),
    loops: architecture.looped ? number("num_loops", 1) : 1,
    loopNorm: !optional("skip_loop_final_norm"),
    width,
    feedForward: number("feed_forward_length"),
    heads,
    kvHeads: number("attention.head_count_kv", heads),
    headSize,
    vocabulary: tensors.get("token_embd.weight")?.shape[1] ?? 0,
    context,
    epsilon: number("attention.layer_norm_rms_epsilon"),
    ropeBase: number("rope.freq_base", 10_000),
  };
}
