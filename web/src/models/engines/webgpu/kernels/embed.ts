/**
 * Looks up each token's row of the embedding matrix. A thread writes one quad.
 *
 * `tokens` is indexed by position in the context. `state` is [token of the batch][width].
 */

import { readMatrix, type Slice } from "./matrix";
import { IDS, join, type Kernel, reads, writes } from "./shader";

const THREADS = 64;

export function embed(slice: Slice, tokens: GPUBuffer, state: GPUBuffer): Kernel {
  const quads = slice.columns / 4;
  const code = /* wgsl */ `
    @compute @workgroup_size(${THREADS})
    fn main(${IDS}) {
      let quad = group.y * ${THREADS}u + thread;
      // A token that lies before the slice wraps round to a large number.
      let row = tokens[batch.position + group.x] - ${slice.firstRow}u;
      if (quad < ${quads}u && row < ${slice.rows}u) {
        state[group.x * ${quads}u + quad] = dequantize(load_block(row, quad / 8u), quad % 8u);
      }
    }`;
  const bindings = { tokens: reads(tokens, "u32"), state: writes(state) };
  return {
    ...join(readMatrix(slice), { code, bindings }),
    grid: ({ count }) => [count, Math.ceil(quads / THREADS)],
  };
}
