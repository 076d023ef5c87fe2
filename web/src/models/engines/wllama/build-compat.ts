/** wllama for browsers without JSPI or Memory64, such as Safari: larger and slower. */

import glue from "@wllama/wllama-compat/wasm/wllama.js" with { type: "text" };
import wasm from "@wllama/wllama-compat/wasm/wllama.wasm";

export default { wasm: new URL(wasm, import.meta.url).href, glue };
