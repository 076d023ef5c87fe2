export { default as wasm } from "onnxruntime-web/ort-wasm-simd-threaded.asyncify.wasm";
export * as ort from "onnxruntime-web/webgpu";
