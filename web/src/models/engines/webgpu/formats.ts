/**
 * The quantised formats of GGUF that the engine reads.
 *
 * A format stores a row as units of 32 or 256 weights. Each unit is a payload of whole 16-byte
 * parts and, in most formats, a header of one or two 16-bit floats. `decode` is WGSL that returns
 * the `Block` of 32 weights numbered `within` in a unit, from `part(unit, n)` and `header(unit)`.
 */

export interface Format {
  name: string;
  /** In one unit. */
  weights: number;
  parts: number;
  headerBytes: 0 | 2 | 4;
  headerLast?: boolean;
  decode: string;
}

export const PART_BYTES = 16;
export const unitBytes = ({ parts, headerBytes }: Format) => parts * PART_BYTES + headerBytes;

/** Part 0 of Q4_K and Q5_K has two 16-bit factors, then a 6-bit scale and minimum for each block. */
const K_FACTORS = /* wgsl */ `
  let first = part(unit, 0u);
  let bytes = (first.yzw >> vec3u(within % 4u * 8u)) & vec3u(255u);
  let later = vec2u(bytes.z & 15u, bytes.z >> 4u) | ((bytes.xy >> vec2u(6u)) << vec2u(4u));
  let steps = select(bytes.xy & vec2u(63u), later, within >= 4u);
  let factors = unpack2x16float(first.x) * vec2f(steps);`;

/** By GGML's number for each. */
export const FORMATS: Record<number, Format> = {
  2: {
    name: "Q4_0",
    weights: 32,
    parts: 1,
    headerBytes: 2,
    decode: /* wgsl */ `
      let packed = part(unit, 0u);
      let scale = header(unit).xx;
      return Block(bits(packed, 0u, 15u), bits(packed, 4u, 15u), scale, -8.0 * scale);`,
  },
  // Files published as Q4_0 often have a few matrices in this format.
  3: {
    name: "Q4_1",
    weights: 32,
    parts: 1,
    headerBytes: 4,
    decode: /* wgsl */ `
      let packed = part(unit, 0u);
      let factors = header(unit);
      return Block(bits(packed, 0u, 15u), bits(packed, 4u, 15u), factors.xx, factors.yy);`,
  },
  8: {
    name: "Q8_0",
    weights: 32,
    parts: 2,
    headerBytes: 2,
    decode: /* wgsl */ `
      let signs = vec4u(0x80808080u);
      let scale = header(unit).xx;
      return Block(part(unit, 0u) ^ signs, part(unit, 1u) ^ signs, scale, -128.0 * scale);`,
  },
  // Two blocks share each pair of parts from 1 on, as their low and high nibbles.
  12: {
    name: "Q4_K",
    weights: 256,
    parts: 9,
    headerBytes: 0,
    decode: /* wgsl */ `${K_FACTORS}
      let at = 1u + within / 2u * 2u;
      let shift = within % 2u * 4u;
      let low = bits(part(unit, at), shift, 15u);
      let high = bits(part(unit, at + 1u), shift, 15u);
      return Block(low, high, factors.xx, -factors.yy);`,
  },
  // As Q4_K, with each weight's fifth bit in parts 1 and 2.
  13: {
    name: "Q5_K",
    weights: 256,
    parts: 11,
    headerBytes: 0,
    decode: /* wgsl */ `${K_FACTORS}
      let at = 3u + within / 2u * 2u;
      let shift = within % 2u * 4u;
      let low = bits(part(unit, at), shift, 15u) | (bits(part(unit, 1u), within, 1u) << vec4u(4u));
      let high = bits(part(unit, at + 1u), shift, 15u)
        | (bits(part(unit, 2u), within, 1u) << vec4u(4u));
      return Block(low, high, factors.xx, -factors.yy);`,
  },
  // Parts 0 to 7 have each weight's four low bits, 8 to 11 its two high bits, and 12 a signed
  // scale for every 16 weights.
  14: {
    name: "Q6_K",
    weights: 256,
    parts: 13,
    headerBytes: 2,
    headerLast: true,
    decode: /* wgsl */ `
      let four = within / 4u * 4u + within % 2u * 2u;
      let four_shift = within % 4u / 2u * 4u;
      let two = 8u + within / 4u * 2u;
      let two_shift = within % 4u * 2u;
      let low = bits(part(unit, four), four_shift, 15u)
        | (bits(part(unit, two), two_shift, 3u) << vec4u(4u));
      let high = bits(part(unit, four + 1u), four_shift, 15u)
        | (bits(part(unit, two + 1u), two_shift, 3u) << vec4u(4u));
      let pair = bitcast<i32>(part(unit, 12u)[within / 2u] >> (within % 2u * 16u));
      let scale = header(unit).x * vec2f(vec2i(pair << 24u, pair << 16u) >> vec2u(24u));
      return Block(low, high, scale, -32.0 * scale);`,
  },
};
