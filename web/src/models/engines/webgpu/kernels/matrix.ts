/**
 * How a matrix lies in GPU memory, and the WGSL that reads it.
 *
 * Rows are stored in tiles of 16. A buffer has all the payloads, as [tile][unit][part][16 rows],
 * and then all the headers, as [tile][unit][16 rows]. A thread reads four consecutive rows, so a
 * tile's payloads are in the order 0 4 8 12 1 5 …, in which neighbouring threads read neighbouring
 * addresses.
 */

import { type Format, PART_BYTES, unitBytes } from "../formats";
import { reads, type Shader, unroll } from "./shader";

export const TILE_ROWS = 16;

/** Consecutive rows of a matrix that have one format and fit in one buffer. */
export interface Slice {
  buffer: GPUBuffer;
  format: Format;
  columns: number;
  firstRow: number;
  /** A multiple of `TILE_ROWS`. */
  rows: number;
}

export type Matrix = Slice[];

export const rowBytes = (format: Format, columns: number) =>
  (columns / format.weights) * unitBytes(format);

/** Where the headers start, in 16-bit steps. */
export const headerStart = ({ format, columns, rows }: Slice) =>
  (rows * (columns / format.weights) * format.parts * PART_BYTES) / 2;

/** The addresses of a unit's pieces, given by its row and by its number in that row. */
export const addressing = ({ parts, headerBytes }: Format) => /* wgsl */ `
  struct Unit { column: u32, row: u32 }

  fn find_unit(row: u32, number: u32, units_in_row: u32) -> Unit {
    return Unit(row / ${TILE_ROWS}u * units_in_row + number, row % ${TILE_ROWS}u);
  }

  // In 16-byte steps.
  fn part_address(unit: Unit, number: u32) -> u32 {
    return (unit.column * ${parts}u + number) * ${TILE_ROWS}u + unit.row % 4u * 4u + unit.row / 4u;
  }

  // In 16-bit steps from the first header.
  fn header_address(unit: Unit) -> u32 {
    return (unit.column * ${TILE_ROWS}u + unit.row) * ${headerBytes / 2}u;
  }`;

/** Rows are counted from the slice's first. A block is 32 weights of a row, and a quad is four. */
export function readMatrix(slice: Slice): Shader {
  const { buffer, format, columns } = slice;
  const blocksInUnit = format.weights / 32;
  const code = /* wgsl */ `
    ${addressing(format)}

    // A byte for each weight, which is byte * scale + offset. Each half has its own factors.
    struct Block { low: vec4u, high: vec4u, scale: vec2f, offset: vec2f }

    fn part(unit: Unit, number: u32) -> vec4u {
      return matrix[part_address(unit, number)];
    }

    fn header(unit: Unit) -> vec2f {
      let at = ${headerStart(slice)}u + header_address(unit);
      return unpack2x16float(matrix[at / 8u][at / 2u % 4u] >> (at % 2u * 16u));
    }

    // Keeps the bits of each byte that are in the mask after the shift.
    fn bits(words: vec4u, shift: u32, mask: u32) -> vec4u {
      return (words >> vec4u(shift)) & vec4u(mask * 0x01010101u);
    }

    fn load_block(row: u32, block: u32) -> Block {
      let unit = find_unit(row, block / ${blocksInUnit}u, ${columns / format.weights}u);
      let within = block % ${blocksInUnit}u;
      ${format.decode}
    }

    // GPUs convert integers slowly, so each byte goes into the mantissa of 2^23 or 2^15 instead.
    fn bytes_as_floats(word: u32) -> vec4f {
      let bytes = vec2u(word, word >> 16u).xxyy & vec2u(0xffu, 0xff00u).xyxy;
      let powers = vec2f(8388608.0, 32768.0).xyxy;
      return bitcast<vec4f>(bytes | bitcast<vec4u>(powers)) - powers;
    }

    fn dequantize(block: Block, quad: u32) -> vec4f {
      let high = quad >= 4u;
      let bytes = bytes_as_floats(select(block.low, block.high, high)[quad % 4u]);
      return bytes * select(block.scale.x, block.scale.y, high)
        + select(block.offset.x, block.offset.y, high);
    }

    alias FourRows = array<Block, 4>;

    fn load_four_rows(row: u32, block: u32) -> FourRows {
      return FourRows(${unroll(4, (at) => `load_block(row + ${at}u, block)`, ", ")});
    }

    fn dequantize_four_rows(rows: FourRows, quad: u32) -> mat4x4f {
      return transpose(mat4x4f(${unroll(4, (at) => `dequantize(rows[${at}], quad)`, ", ")}));
    }

    // In this order it is four fused multiply-adds, where sum + weights * x would need five steps.
    fn accumulate(sum: vec4f, weights: mat4x4f, x: vec4f) -> vec4f {
      return sum + weights[0] * x.x + weights[1] * x.y + weights[2] * x.z + weights[3] * x.w;
    }`;
  return { code, bindings: { matrix: reads(buffer, "vec4u") } };
}
