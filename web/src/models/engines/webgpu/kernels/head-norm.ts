/**
 * Normalises each head of the queries and keys, and passes the values on as they are. A workgroup
 * takes one head of one token, and a thread one quad of it.
 *
 * `input` is [token][queries, keys, values]. `gains` is [for queries, for keys][head size].
 */

import type { Config } from "../architecture";
import { IDS, join, type Kernel, reads, type Shader } from "./shader";

export function headNorm(
  config: Config,
  input: GPUBuffer,
  gains: GPUBuffer,
  store: Shader,
): Kernel {
  const { heads, kvHeads, headSize, epsilon } = config;
  const [quads, allHeads] = [headSize / 4, heads + 2 * kvHeads];
  const code = /* wgsl */ `
    @compute @workgroup_size(${quads})
    fn main(${IDS}) {
      let head = group.y;
      let start = (group.x * ${allHeads}u + head) * ${quads}u;
      var value = input[start + thread];
      if (head < ${heads + kvHeads}u) {
        var squares = 0.0;
        for (var quad = start; quad < start + ${quads}u; quad++) {
          squares += dot(input[quad], input[quad]);
        }
        let gain = gains[u32(head >= ${heads}u) * ${quads}u + thread];
        value *= inverseSqrt(squares / ${headSize}.0 + ${epsilon}) * gain;
      }
      store(group.x, head * ${headSize}u + thread * 4u, value);
    }`;
  const bindings = { input: reads(input), gains: reads(gains) };
  return { ...join(store, { code, bindings }), grid: ({ count }) => [count, allHeads] };
}
