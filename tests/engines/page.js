/** The engines' interface as globals, with what the tests need to watch and disturb it. */

import { deleteStored, isStored } from "../../web/src/models/cache/store";
import { fetchFiles } from "../../web/src/models/cache/download";
import { Api } from "../../web/src/shared/api";
import { conformance } from "../../web/src/admin/doctor/conformance";
import { cloudEngine } from "../../web/src/models/engines/cloud";
import { checkGpu } from "../../web/src/models/device/gpu";
import { loadEngine } from "../../web/src/models/engines/load";
import { readGguf } from "../../web/src/models/engines/gguf/file";
import { requestDevice } from "../../web/src/models/engines/webgpu/gpu";
import { CHECK_TOKENS, checkModel } from "../../web/src/models/engines/webgpu/self-check";
import { ChatTokenizer } from "../../web/src/models/engines/webgpu/tokenizer";
import { Transformer } from "../../web/src/models/engines/webgpu/transformer";

const never = new AbortController().signal;

/** Code that a test wants to run first in wllama's worker. */
window.prelude = "";
window.Blob = class extends Blob {
  constructor(parts, options) {
    const isWorker = typeof parts?.[0] === "string" && parts[0].startsWith("const RUN_OPTIONS");
    super(isWorker ? [window.prelude, ...parts] : parts, options);
  }
};

window.Worker = class extends Worker {
  constructor(...parameters) {
    super(...parameters);
    window.worker = this;
  }
};

const failure = (error) => ({ error: error.fault ?? error.name, message: error.message });

async function digest(blob) {
  const bytes = new Uint8Array(await crypto.subtle.digest("SHA-256", await blob.arrayBuffer()));
  return bytes.toHex();
}

const fetchModel = async (url) => readGguf([await (await fetch(url)).blob()]);

/** For each prediction of each pass, the token that the GPU chose and all the logits. */
async function predictions({ url, passes, context, largestBuffer }) {
  const device = await requestDevice();
  const model = await Transformer.load(device, await fetchModel(url), context, largestBuffer);
  const results = [];
  for (const { masks, ...pass } of passes) {
    const choices = await model.run({ ...pass, masks: masks?.map((each) => new Uint32Array(each)) });
    for (const [at, choice] of choices.entries()) {
      results.push({ ...choice, logits: JSON.stringify([...(await model.logits(at))]) });
    }
  }
  device.destroy();
  return results;
}

async function selfCheckModel() {
  const entries = [...checkModel().tensors].map(async ([name, { data, ...rest }]) => {
    return [name, { ...rest, hex: new Uint8Array(await data.arrayBuffer()).toHex() }];
  });
  return { tokens: CHECK_TOKENS, tensors: Object.fromEntries(await Promise.all(entries)) };
}

Object.assign(window, {
  predictions,
  selfCheckModel,
  tokenizerOf: async (url) => new ChatTokenizer((await fetchModel(url)).metadata),
  checkGpu,
  forget: deleteStored,
  isStored,
  loadEngine,
  failure,
  problems: async (engine) =>
    (await Array.fromAsync(conformance(engine))).filter(({ problem }) => problem),
  cloud: async (api = new Api("default")) => cloudEngine(api, (await api.config()).cloud),
  download: (files, signal = never, onProgress = () => {}) =>
    fetchFiles(files, { signal, onProgress }).then((all) => Promise.all(all.map(digest)), failure),
  load: (writer, device = "cpu") =>
    loadEngine(writer, { device, signal: never, onProgress() {} }).then((engine) => {
      window.engine = engine;
    }, failure),
  generate: (prompt, signal = never) => window.engine.generate(prompt, signal).catch(failure),
});
