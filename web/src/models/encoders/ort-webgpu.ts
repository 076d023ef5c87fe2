/** ONNX Runtime with its WebGPU backend. */

import file from "onnxruntime-web/ort-wasm-simd-threaded.asyncify.wasm";

export * as ort from "onnxruntime-web/webgpu";
export const wasm = new URL(file, import.meta.url).href;
