/**
 * Multiplies a matrix by the vectors of many tokens, as when a prompt is read.
 *
 * `input` is [token][columns]. A workgroup computes 64 rows for 64 tokens, one block of 32 columns
 * at a time, and each thread keeps 8 rows for 4 tokens in registers. The two tiles fill the 16 KiB
 * of workgroup memory that every device has:
 *
 *   weight_tile   [32 columns][16 quads of rows], dequantised
 *   input_tile    [64 tokens][8 quads of columns], shuffled by token to spread over memory banks
 */

import { readMatrix, type Slice } from "./matrix";
import { IDS, join, type Kernel, reads, type Shader, unroll } from "./shader";

const SIDE = 64;
const THREADS = 128;

/** `store` is one of `stores.ts`. */
export function matmul(slice: Slice, input: GPUBuffer, store: Shader): Kernel {
  const blocks = slice.columns / 32;
  const eachSum = (body: (token: number, half: number) => string) =>
    unroll(4, (token) => unroll(2, (half) => body(token, half)));

  const code = /* wgsl */ `
    var<workgroup> weight_tile: array<vec4f, 512>;
    var<workgroup> input_tile: array<vec4f, 512>;

    fn input_slot(token: u32, quad: u32) -> u32 {
      return token * 8u + (quad ^ (token % 8u));
    }

    fn fill_tiles(first_row: u32, first_token: u32, block: u32, thread: u32) {
      let row = min(first_row + thread % 16u * 4u, ${slice.rows - 4}u);
      let weights = dequantize_four_rows(load_four_rows(row, block), thread / 16u);
      let slot = thread / 16u * 64u + thread % 16u;
      ${unroll(4, (column) => `weight_tile[slot + ${column * 16}u] = weights[${column}];`)}
      ${unroll(
        4,
        (at) => `{
          let token = thread / 8u + ${at * 16}u;
          let start = min(first_token + token, batch.count - 1u) * ${blocks * 8}u;
          input_tile[input_slot(token, thread % 8u)] = input[start + block * 8u + thread % 8u];
        }`,
      )}
    }

    fn tile_weights(quad: u32, rows: u32) -> mat4x4f {
      let slot = quad * 64u + rows;
      return mat4x4f(${unroll(4, (column) => `weight_tile[slot + ${column * 16}u]`, ", ")});
    }

    @compute @workgroup_size(${THREADS})
    fn main(${IDS}) {
      let first_token = group.x * ${SIDE}u;
      let first_row = group.y * ${SIDE}u;
      let own_token = thread / 8u;
      let own_rows = thread % 8u;
      ${eachSum((token, half) => `var sum${token}${half} = vec4f();`)}

      for (var block = 0u; block < ${blocks}u; block++) {
        fill_tiles(first_row, first_token, block, thread);
        workgroupBarrier();
        for (var quad = 0u; quad < 8u; quad++) {
          ${unroll(2, (half) => `let w${half} = tile_weights(quad, own_rows + ${half * 8}u);`)}
          let slot = input_slot(own_token, quad);
          ${unroll(4, (token) => `let x${token} = input_tile[slot + ${token * 128}u];`)}
          ${eachSum((t, half) => `sum${t}${half} = accumulate(sum${t}${half}, w${half}, x${t});`)}
        }
        workgroupBarrier();
      }

      ${eachSum(
        (token, half) => `{
          let token = first_token + own_token + ${token * 16}u;
          let row = first_row + own_rows * 4u + ${half * 32}u;
          if (token < batch.count && row < ${slice.rows}u) {
            store(token, ${slice.firstRow}u + row, sum${token}${half});
          }
        }`,
      )}
    }`;
  return {
    ...join(readMatrix(slice), store, { code, bindings: { input: reads(input) } }),
    grid: ({ count }) => [Math.ceil(count / SIDE), Math.ceil(slice.rows / SIDE)],
  };
}
