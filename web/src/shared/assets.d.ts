/** Types for the imports that TypeScript cannot resolve by itself. */

/** A wasm file is imported as its URL, relative to the module that imports it. */
declare module "*.wasm" {
  const url: string;
  export default url;
}

/** Emscripten's glue code is imported as text, to run in a worker. */
declare module "*/wasm/wllama.js" {
  const code: string;
  export default code;
}

/** Vitest imports a file as text. */
declare module "*?raw" {
  const text: string;
  export default text;
}

/** The package ships no types. */
declare module "sentencex" {
  export default function segment(language: string, text: string): string[];
}
