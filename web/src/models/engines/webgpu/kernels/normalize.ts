/**
 * RMS normalisation. A workgroup takes one token.
 *
 * `input` and `output` are [token][width], and may be the same buffer.
 */

import { IDS, type Kernel, reads, writes } from "./shader";

const THREADS = 64;

export interface Norm {
  gains: GPUBuffer;
  epsilon: number;
}

export function normalize(width: number, norm: Norm, input: GPUBuffer, output: GPUBuffer): Kernel {
  const quads = width / 4;
  // A shader may not bind one buffer twice if it writes to it.
  const inPlace = input === output;
  const source = inPlace ? "output" : "input";
  const code = /* wgsl */ `
    var<workgroup> squares: array<f32, ${THREADS}>;

    @compute @workgroup_size(${THREADS})
    fn main(${IDS}) {
      let start = group.x * ${quads}u;
      var own = 0.0;
      for (var quad = thread; quad < ${quads}u; quad += ${THREADS}u) {
        own += dot(${source}[start + quad], ${source}[start + quad]);
      }
      squares[thread] = own;
      workgroupBarrier();

      var total = 0.0;
      for (var at = 0u; at < ${THREADS}u; at++) { total += squares[at]; }
      let scale = inverseSqrt(total / ${width}.0 + ${norm.epsilon});
      for (var quad = thread; quad < ${quads}u; quad += ${THREADS}u) {
        output[start + quad] = ${source}[start + quad] * scale * gains[quad];
      }
    }`;
  const bindings = {
    gains: reads(norm.gains),
    output: writes(output),
    ...(!inPlace && { input: reads(input) }),
  };
  return { code, bindings, grid: ({ count }) => [count, 1] };
}
