/** ONNX Runtime for the CPU alone, which is half the download. */

import file from "onnxruntime-web/ort-wasm-simd-threaded.wasm";

export * as ort from "onnxruntime-web/wasm";
export const wasm = new URL(file, import.meta.url).href;
