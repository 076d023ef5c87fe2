/**
 * Moves rows from GGUF's layout into that of `matrix.ts`. A thread moves one unit.
 *
 * `source` has whole rows as they are in the file, where a unit is aligned only to two bytes.
 */

import { PART_BYTES, unitBytes } from "../formats";
import { addressing, type Slice } from "./matrix";
import { IDS, join, reads, type Shader, uniform, writes } from "./shader";

export const REPACK_THREADS = 64;

/** `first` is the matrix's row that `source` starts with. `interleaved` is as in `interleavedRow`. */
export const CHUNK_FIELDS = [
  "first",
  "rows",
  "interleaved",
  "units_in_row",
  "slice_first",
  "slice_rows",
  "header_start",
] as const;

/** In each run of `interleaved` rows, the two halves are interleaved. Zero leaves the order alone. */
export function interleavedRow(row: number, interleaved: number): number {
  if (!interleaved) return row;
  const [within, half] = [row % interleaved, interleaved / 2];
  return row - within + (within % half) * 2 + Math.floor(within / half);
}

export function repack({ buffer, format }: Slice, source: GPUBuffer, chunk: GPUBuffer): Shader {
  const { parts, headerBytes, headerLast } = format;
  const payloadAt = headerLast ? 0 : headerBytes / 2;
  const headerAt = headerLast ? (parts * PART_BYTES) / 2 : 0;
  const code = /* wgsl */ `
    ${addressing(format)}

    fn two_bytes(at: u32) -> u32 {
      return (source[at / 2u] >> (at % 2u * 16u)) & 0xffffu;
    }

    fn interleaved_row(row: u32) -> u32 {
      if (chunk.interleaved == 0u) { return row; }
      let within = row % chunk.interleaved;
      let half = chunk.interleaved / 2u;
      return row - within + within % half * 2u + within / half;
    }

    @compute @workgroup_size(${REPACK_THREADS})
    fn main(${IDS}) {
      let number = group.x * ${REPACK_THREADS}u + thread;
      let source_row = number / chunk.units_in_row;
      // A row that lies before the slice wraps round to a large number.
      let row = interleaved_row(chunk.first + source_row) - chunk.slice_first;
      if (source_row >= chunk.rows || row >= chunk.slice_rows) { return; }

      let unit = find_unit(row, number % chunk.units_in_row, chunk.units_in_row);
      let start = number * ${unitBytes(format) / 2}u;
      for (var word = 0u; word < ${parts * 4}u; word++) {
        let at = start + ${payloadAt}u + word * 2u;
        let value = two_bytes(at) | (two_bytes(at + 1u) << 16u);
        atomicStore(&packed[part_address(unit, word / 4u) * 4u + word % 4u], value);
      }
      // Two rows' headers may share a word.
      for (var step = 0u; step < ${headerBytes / 2}u; step++) {
        let at = chunk.header_start + header_address(unit) + step;
        atomicOr(&packed[at / 2u], two_bytes(start + ${headerAt}u + step) << (at % 2u * 16u));
      }
    }`;
  const bindings = { source: reads(source, "u32"), packed: writes(buffer, "atomic<u32>") };
  return join(uniform("chunk", chunk, [...CHUNK_FIELDS]), { code, bindings });
}
