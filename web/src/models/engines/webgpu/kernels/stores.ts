/**
 * What becomes of a matrix's product. Each of these defines `store(token, row, value)`, which takes
 * the results of four consecutive rows, so the step after a product needs no dispatch of its own.
 */

import type { Config } from "../architecture";
import { reads, type Shader, writes } from "./shader";

const STORE = "fn store(token: u32, row: u32, value: vec4f)";

/** `output` is [token][width]. */
export const storePlain = (output: GPUBuffer, width: number): Shader => ({
  code: `${STORE} { output[(token * ${width}u + row) / 4u] = value; }`,
  bindings: { output: writes(output) },
});

/** Adds to the residual stream, which is [token][width]. */
export const storeAdded = (state: GPUBuffer, width: number): Shader => ({
  code: `${STORE} { state[(token * ${width}u + row) / 4u] += value; }`,
  bindings: { state: writes(state) },
});

/** SwiGLU. The rows of the gate and up matrices alternate, and `hidden` is [token][width]. */
export const storeGated = (hidden: GPUBuffer, width: number): Shader => ({
  code: /* wgsl */ `${STORE} {
    // Some GPUs give no defined result once exp overflows.
    let gate = value.xz / (1.0 + exp(min(-value.xz, vec2f(80.0))));
    hidden[(token * ${2 * width}u + row) / 4u] = gate * value.yw;
  }`,
  bindings: { hidden: writes(hidden, "vec2f") },
});

export interface AttentionInputs {
  /** [token][head][head size] */
  queries: GPUBuffer;
  /**
   * 16-bit floats in groups of eight, in the order that attention reads them: all the keys as
   * [key-value head][group][position], then all the values as [key-value head][position][group].
   */
  cache: GPUBuffer;
  /** [position][pair of a head][cosine, sine] */
  rotations: GPUBuffer;
  biases?: GPUBuffer;
}

/** The rows are the queries, then the keys, then the values. RoPE turns neighbouring rows. */
export function storeRotated(config: Config, inputs: AttentionInputs): Shader {
  const { heads, kvHeads, headSize, context } = config;
  const { queries, cache, rotations, biases } = inputs;
  const [queryRows, keyRows, groups] = [heads * headSize, kvHeads * headSize, headSize / 8];
  const code = /* wgsl */ `${STORE} {
    let position = batch.position + token;
    var x = value ${biases ? "+ biases[row / 4u]" : ""};
    if (row < ${queryRows + keyRows}u) {
      let turn = rotations[(position * ${headSize}u + row % ${headSize}u) / 4u];
      x = x * turn.xxzz + x.yxwz * turn.yyww * vec4f(-1.0, 1.0, -1.0, 1.0);
    }
    if (row < ${queryRows}u) {
      queries[(token * ${queryRows}u + row) / 4u] = x;
    } else {
      x = clamp(x, vec4f(-65504.0), vec4f(65504.0));
      let eight = (row - ${queryRows}u) / 8u;
      let as_key = eight * ${context}u + position;
      let as_value = (eight / ${groups}u * ${context}u + position) * ${groups}u + eight % ${groups}u;
      let at = select(as_value, as_key, row < ${queryRows + keyRows}u);
      cache[at * 2u + row / 4u % 2u] = vec2u(pack2x16float(x.xy), pack2x16float(x.zw));
    }
  }`;
  const bindings = {
    queries: writes(queries),
    cache: writes(cache, "vec2u"),
    rotations: reads(rotations),
    ...(biases && { biases: reads(biases) }),
  };
  return { code, bindings };
}
