/** The engines' interface as globals, with what the tests need to watch and disturb it. */

import { deleteStored, isStored } from "../../web/src/models/cache/store";
import { fetchFiles } from "../../web/src/models/cache/fetch";
import { Api } from "../../web/src/shared/api";
import { conformance } from "../../web/src/admin/doctor/conformance";
import { cloudEngine } from "../../web/src/models/engines/cloud";
import { checkGpu } from "../../web/src/models/device/gpu";
import { loadEngine } from "../../web/src/models/engines/load";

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

Object.assign(window, {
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
