/** wllama for browsers with JSPI and Memory64. */

import wasm from "@wllama/wllama/esm/wasm/wllama.wasm";
import glue from "@wllama/wllama/src/wasm/wllama.js" with { type: "text" };

export default { wasm: new URL(wasm, import.meta.url).href, glue };
