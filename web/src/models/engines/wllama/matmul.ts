/** Replaces llama.cpp's matrix multiplication shader with a faster one. */

/**
 * For Q4_0 and Q8_0 weights, the shader's inner loop becomes one that is unrolled and moves four
 * numbers at a time. It adds the same terms in the same order. This function is sent to wllama's
 * worker as source text, so it can use nothing outside itself.
 */
export function speedUpMatmul(): void {
  if (typeof GPUDevice === "undefined") return;
  const each = (count: number, line: (at: number) => string, between = "\n") =>
    Array.from({ length: count }, (_, at) => line(at)).join(between);

  // A block is a scale and 32 weights. Each of two threads unpacks four quads of them.
  const formats = {
    q4_0: {
      bytes: 18,
      place: (quad: number) => `part * 2u + ${(quad % 2) + 4 * (quad >> 1)}u`,
      values: (quad: number) =>
        `vec4<i32>((spread(block + part * 8u + ${2 + 4 * (quad % 2)}u) >> vec4(${4 * (quad >> 1)}u))
          & vec4(15u)) - 8`,
    },
    q8_0: {
      bytes: 34,
      place: (quad: number) => `part * 4u + ${quad}u`,
      values: (quad: number) =>
        `bitcast<vec4<i32>>(spread(block + part * 16u + ${2 + 4 * quad}u) << vec4(24u)) >> vec4(24u)`,
    },
  };

  // 64 threads make 32 rows by 32 columns. A tile holds eight quads of each, 33 places apart, and
  // the rows interleaved, so that neighbouring threads use different banks of memory.
  const kernel = ({ bytes, place, values }: typeof formats.q4_0) => `
    var<workgroup> weights: array<vec4<f16>, 264>;
    var<workgroup> inputs: array<vec4<f16>, 264>;

    fn spread(byte: u32) -> vec4<u32> {
      return vec4(load_u32_at_src0(byte)) >> vec4(0u, 8u, 16u, 24u);
    }

    fn read_inputs(start: u32, column: u32) -> vec4<f16> {
      let at = start + min(column, params.n - 1u) * params.stride_11;
      return vec4<f16>(vec4(${each(4, (at) => `src1[at + ${at}u]`, ", ")}));
    }

    fn add_quad(sums: vec4<f32>, quad: vec4<f16>, by: mat4x4<f32>) -> vec4<f32> {
      return sums ${each(4, (at) => `+ f32(quad[${at}]) * by[${at}]`)};
    }

    fn multiply(thread: u32, starts: vec2<u32>, corner: vec2<u32>) -> mat4x4<f32> {
      let row = thread / 2u;
      let part = thread % 2u;
      let across = thread % 8u;
      let down = thread / 8u;
      var block = (starts.x + min(corner.x + row, params.m - 1u) * params.stride_01) * ${bytes}u;
      var sums: mat4x4<f32>;
      for (var k = 0u; k < params.k; k += 32u) {
        let scale = load_f16_at_src0(block);
        ${each(
          4,
          (at) => `
            weights[(${place(at)}) * 33u + row % 4u * 8u + row / 4u] = vec4<f16>(${values(at)}) * scale;
            inputs[across * 33u + down + ${8 * at}u] =
              read_inputs(starts.y + k + across * 4u, corner.y + down + ${8 * at}u);`,
        )}
        block += ${bytes}u;
        workgroupBarrier();
        ${each(8, (quad) => {
          const column = (at: number) => `vec4<f32>(inputs[down * 4u + ${33 * quad + at}u])`;
          const add = (at: number) =>
            `sums[${at}] = add_quad(sums[${at}], weights[across + ${33 * quad + 8 * at}u], by);`;
          return `{ let by = transpose(mat4x4(${each(4, column, ", ")})); ${each(4, add)} }`;
        })}
        workgroupBarrier();
      }
      return sums;
    }`;

  const LOOP = /var acc: array<array<f32, 4u>, 4u>;.*(?=let dst_batch_offset)/s;
  const CALL = `let acc = multiply(
    thread_id, vec2(src0_batch_offset, src1_batch_offset), vec2(offset_m, offset_n));`;
  const SIGNS = ["struct MulMatParams", "src1: array<f32>", "TOTAL_WORKGROUP_SIZE = 8u * 8u"];

  const { createShaderModule } = GPUDevice.prototype;
  GPUDevice.prototype.createShaderModule = function (shader) {
    let { code } = shader;
    const format = /dequant_(q[48]_0)_packed_to_shmem\(q_packed, d,/.exec(code)?.[1];
    if (format && LOOP.test(code) && SIGNS.every((sign) => code.includes(sign))) {
      code = code.replace(LOOP, CALL).replace("array<array<f32, 4u>, 4u>", "mat4x4<f32>");
      code += kernel(formats[format as keyof typeof formats]);
    }
    return createShaderModule.call(this, { ...shader, code });
  };
}
