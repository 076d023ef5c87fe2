/** For endurance.py: Tabside's own engine, given unrelated prompts. */

import { loadEngine } from "../../web/src/models/engines/load";

const signal = new AbortController().signal;
let engine;

export async function load(role) {
  const config = await (await fetch("/api/v1/sites/default/config")).json();
  const device = role === "writer" ? "gpu" : "cpu";
  engine = await loadEngine(config[role], { device, signal, onProgress() {} });
}

export async function prompt(count) {
  for (let n = 0; n < count; n++) {
    const messages = [{ role: "user", content: crypto.randomUUID() }];
    await engine.generate({ messages, maxTokens: 4 }, signal);
  }
}
