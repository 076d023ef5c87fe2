/**
 * Multiplies a matrix by the vectors of a few tokens, with RMS normalisation fused in.
 *
 * `input` is [token][columns]. A workgroup takes one tile of 16 rows. Its threads form groups of
 * four, in which each has four of the rows, and the groups share out the blocks of a row. Their
 * partial sums meet in workgroup memory as [group][token][thread of the group].
 */

import { readMatrix, type Slice, TILE_ROWS } from "./matrix";
import type { Norm } from "./normalize";
import { IDS, join, type Kernel, reads, type Shader, unroll } from "./shader";

/** The partial sums are added in two rounds, and this many groups' worth is left after the first. */
const SECOND_ROUND = 8;

export interface MatvecOptions {
  /** How many tokens share each read of the weights. */
  tokens: 1 | 4;
  norm?: Norm;
  /** Takes only the batch's last tokens, which get a prediction. */
  outputsOnly?: boolean;
}

/** `store` is one of `stores.ts`. */
export function matvec(
  slice: Slice,
  input: GPUBuffer,
  store: Shader,
  { tokens, norm, outputsOnly }: MatvecOptions,
): Kernel {
  const blocks = slice.columns / 32;
  // Workgroup memory has room for 64 groups only when there is one token.
  const groups = tokens === 1 && blocks > 32 ? 64 : 32;
  const results = 4 * tokens;
  const counted = outputsOnly ? "outputs" : "count";
  const eachToken = (body: (token: number) => string) => unroll(tokens, body);
  const ifNorm = (code: string) => (norm ? code : "");

  const multiplyQuad = (quad: number) => /* wgsl */ `{
    let weights = dequantize_four_rows(rows, ${quad}u);
    let column = block * 8u + ${quad}u;
    ${eachToken(
      (token) => `{
        let x = input[start${token} + column];
        ${ifNorm(`square${token} += dot(x, x);`)}
        sum${token} = accumulate(sum${token}, weights, x ${ifNorm("* gains[column]")});
      }`,
    )}
  }`;

  // For example, `sums[thread + 0u] + sums[thread + 32u] + …`.
  const gather = (name: string, count: number, stride: number) =>
    unroll(count, (at) => `${name}[thread + ${at * stride}u]`, " + ");
  const firstRound = (name: string) =>
    `${name}[thread] = ${gather(name, groups / SECOND_ROUND, SECOND_ROUND * results)};`;

  const code = /* wgsl */ `
    var<workgroup> sums: array<vec4f, ${groups * results}>;
    ${ifNorm(`var<workgroup> squares: array<f32, ${groups * results}>;`)}

    @compute @workgroup_size(${groups * 4})
    fn main(${IDS}) {
      let row = group.y * ${TILE_ROWS}u + thread % 4u * 4u;
      let first = group.x * ${tokens}u;
      let skipped = batch.count - batch.${counted};
      ${eachToken(
        (token) => `
          let start${token} = min(skipped + first + ${token}u, batch.count - 1u) * ${blocks * 8}u;
          var sum${token} = vec4f();
          ${ifNorm(`var square${token} = 0.0;`)}`,
      )}
      for (var block = thread / 4u; block < ${blocks}u; block += ${groups}u) {
        let rows = load_four_rows(row, block);
        ${unroll(8, multiplyQuad)}
      }

      let slot = thread / 4u * ${results}u + thread % 4u;
      ${eachToken(
        (token) => `
          sums[slot + ${token * 4}u] = sum${token};
          ${ifNorm(`squares[slot + ${token * 4}u] = square${token};`)}`,
      )}
      workgroupBarrier();
      if (thread < ${SECOND_ROUND * results}u) {
        ${firstRound("sums")}
        ${ifNorm(firstRound("squares"))}
      }
      workgroupBarrier();
      let token = first + thread / 4u;
      if (thread < ${results}u && token < batch.${counted}) {
        var sum = ${gather("sums", SECOND_ROUND, results)};
        ${ifNorm(`
          let mean = (${gather("squares", SECOND_ROUND, results)}) / ${slice.columns}.0;
          sum *= inverseSqrt(mean + ${norm?.epsilon});`)}
        store(token, ${slice.firstRow}u + row, sum);
      }
    }`;
  const bindings = { input: reads(input), ...(norm && { gains: reads(norm.gains) }) };
  return {
    ...join(readMatrix(slice), store, { code, bindings }),
    // Tokens vary fastest, so that workgroups which read the same weights run together.
    grid: (batch) => [Math.ceil(batch[counted] / tokens), slice.rows / TILE_ROWS],
  };
}
