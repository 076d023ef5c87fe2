/** ONNX Runtime for the CPU alone, which is half the download. */

export { default as wasm } from "onnxruntime-web/ort-wasm-simd-threaded.wasm";
export * as ort from "onnxruntime-web/wasm";
