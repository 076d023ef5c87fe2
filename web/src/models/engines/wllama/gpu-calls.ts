/** Batches and caches llama.cpp's WebGPU calls. */

/**
 * For each token, llama.cpp waits some twenty times for an idle queue. For each of hundreds of
 * operations it uploads a few bytes and remakes a bind group. With a small model, that takes longer
 * than the arithmetic. This function is sent to wllama's worker as source text, so it can use
 * nothing outside itself.
 */
export function reduceGpuCalls(): void {
  if (typeof GPUQueue === "undefined") return;
  const { writeBuffer, submit, onSubmittedWorkDone } = GPUQueue.prototype;
  const { createBindGroup } = GPUDevice.prototype;
  const { getBindGroupLayout } = GPUComputePipeline.prototype;

  // The parameters of a batch of operations are collected, and go up in one piece.
  const arenas = new Map<GPUBuffer, { bytes: Uint8Array<ArrayBuffer>; used: number }>();
  GPUQueue.prototype.writeBuffer = function (buffer, offset, source) {
    // Emscripten passes exactly the bytes to write.
    const data = source as Uint8Array<ArrayBuffer>;
    if (buffer.label !== "ggml_webgpu_param_arena") {
      return writeBuffer.call(this, buffer, offset, data);
    }
    const arena = arenas.get(buffer) ?? { bytes: new Uint8Array(buffer.size), used: 0 };
    arenas.set(buffer, arena);
    arena.bytes.set(data, offset);
    arena.used = Math.max(arena.used, offset + data.byteLength);
    return undefined;
  };

  // A queue keeps its order and copies what it is given, so only computing needs to be waited for.
  let computing = false;
  GPUQueue.prototype.submit = function (commands) {
    for (const [buffer, arena] of arenas) {
      if (!arena.used) continue;
      writeBuffer.call(this, buffer, 0, arena.bytes, 0, arena.used);
      arena.used = 0;
      computing = true;
    }
    return submit.call(this, commands);
  };
  GPUQueue.prototype.onSubmittedWorkDone = function () {
    if (!computing) return Promise.resolve(undefined);
    computing = false;
    return onSubmittedWorkDone.call(this);
  };

  const layouts = new WeakMap<GPUComputePipeline, GPUBindGroupLayout[]>();
  GPUComputePipeline.prototype.getBindGroupLayout = function (index) {
    const known = layouts.get(this) ?? [];
    layouts.set(this, known);
    known[index] ??= getBindGroupLayout.call(this, index);
    return known[index];
  };

  const numbers = new WeakMap<object, number>();
  let count = 0;
  function numberOf(thing: object): number | undefined {
    if (!numbers.has(thing)) numbers.set(thing, ++count);
    return numbers.get(thing);
  }

  // Each length of prompt has groups of its own, so those not used for a while are let go.
  const GENERATION = 4096;
  let recent = new Map<string, GPUBindGroup>();
  let older = new Map<string, GPUBindGroup>();
  GPUDevice.prototype.createBindGroup = function (descriptor) {
    let key = `${numberOf(descriptor.layout)}`;
    for (const { binding, resource } of descriptor.entries) {
      const { buffer, offset, size } = resource as GPUBufferBinding;
      key += ` ${binding},${numberOf(buffer)},${offset},${size}`;
    }
    const group = recent.get(key) ?? older.get(key) ?? createBindGroup.call(this, descriptor);
    if (recent.set(key, group).size === GENERATION) [older, recent] = [recent, new Map()];
    return group;
  };
}
