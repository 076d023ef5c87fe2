/** A WebGPU device with default limits and no optional feature: its buffers and its pipelines. */

import { errorMessage } from "../../../shared/errors";
import { EngineError, UnsupportedError } from "../../errors";
import type { Binding, Shader } from "./kernels/shader";

/** A shader that is ready to dispatch. */
export interface Program {
  pipeline: GPUComputePipeline;
  group: GPUBindGroup;
}

const BINDING_TYPES: Record<Binding["space"], GPUBufferBindingType> = {
  uniform: "uniform",
  "storage, read": "read-only-storage",
  "storage, read_write": "storage",
};

/** It notices finished work when something is submitted, and otherwise only every 100 ms. */
const IS_FIREFOX = navigator.userAgent.includes("Firefox");

export async function requestDevice(): Promise<GPUDevice> {
  const adapter = await navigator.gpu?.requestAdapter({ powerPreference: "high-performance" });
  if (!adapter) throw new EngineError("gpu-lost", "the browser gave it no GPU");
  return adapter.requestDevice();
}

/** Owns the buffers of one model. */
export class Gpu {
  readonly #pipelines = new Map<string, Promise<GPUComputePipeline>>();
  readonly #buffers: GPUBuffer[] = [];
  readonly #idleReadBuffers = new Map<number, GPUBuffer[]>();
  #error?: string;

  constructor(readonly device: GPUDevice) {
    // WebGPU skips work that is in error and goes on, so without this a model would write noise.
    device.addEventListener("uncapturederror", ({ error }) => {
      this.#error ??= error.message;
    });
  }

  /** The buffer starts as zeros. */
  buffer(bytes: number, usage: number = GPUBufferUsage.STORAGE): GPUBuffer {
    const source = usage === GPUBufferUsage.STORAGE ? GPUBufferUsage.COPY_SRC : 0;
    const size = Math.ceil(bytes / 16) * 16;
    const buffer = this.device.createBuffer({
      size,
      usage: usage | source | GPUBufferUsage.COPY_DST,
    });
    this.#buffers.push(buffer);
    return buffer;
  }

  bufferOf(values: Float32Array<ArrayBuffer>): GPUBuffer {
    const buffer = this.buffer(values.byteLength);
    this.device.queue.writeBuffer(buffer, 0, values);
    return buffer;
  }

  /** Shaders with the same text share a pipeline, as a model's layers do. */
  async compile({ code, bindings }: Shader): Promise<Program> {
    const named = Object.entries(bindings);
    const declarations = named.map(
      ([name, { space, type }], at) => `@group(0) @binding(${at}) var<${space}> ${name}: ${type};`,
    );
    const text = [...declarations, code].join("\n");
    const pending = this.#pipelines.get(text) ?? this.#createPipeline(text, bindings);
    this.#pipelines.set(text, pending);
    const pipeline = await pending;
    const entries = named.map(([, { buffer }], binding) => ({ binding, resource: { buffer } }));
    const layout = pipeline.getBindGroupLayout(0);
    return { pipeline, group: this.device.createBindGroup({ layout, entries }) };
  }

  /** Submits the encoder's work, and then reads the whole of `source`. Reads may overlap. */
  async read(source: GPUBuffer, encoder = this.device.createCommandEncoder()) {
    const idle = this.#idleReadBuffers.get(source.size) ?? [];
    this.#idleReadBuffers.set(source.size, idle);
    const target = idle.pop() ?? this.buffer(source.size, GPUBufferUsage.MAP_READ);
    encoder.copyBufferToBuffer(source, 0, target, 0, source.size);
    this.device.queue.submit([encoder.finish()]);
    await this.wait(target.mapAsync(GPUMapMode.READ));
    const bytes = target.getMappedRange().slice(0);
    target.unmap();
    idle.push(target);
    return bytes;
  }

  /** Waits for the GPU, and throws if it has failed since it was opened. */
  async wait(work: Promise<unknown>): Promise<void> {
    const polling = IS_FIREFOX ? setInterval(() => this.device.queue.submit([]), 2) : undefined;
    await work.catch((error) => {
      this.#error ??= errorMessage(error);
    });
    clearInterval(polling);
    if (this.#error) throw new EngineError("gpu-lost", this.#error);
  }

  free(): void {
    for (const buffer of this.#buffers.splice(0)) buffer.destroy();
  }

  async #createPipeline(code: string, bindings: Shader["bindings"]): Promise<GPUComputePipeline> {
    const { device } = this;
    const entries = Object.values(bindings).map(({ space }, binding) => ({
      binding,
      visibility: GPUShaderStage.COMPUTE,
      buffer: { type: BINDING_TYPES[space] },
    }));
    const bindGroupLayouts = [device.createBindGroupLayout({ entries })];
    const module = device.createShaderModule({ code });
    const layout = device.createPipelineLayout({ bindGroupLayouts });
    return device
      .createComputePipelineAsync({ layout, compute: { module } })
      .catch(async (error) => {
        const { messages } = await module.getCompilationInfo();
        const cause = messages[0]?.message ?? errorMessage(error);
        throw new UnsupportedError(`a shader did not compile: ${cause}`);
      });
  }
}
