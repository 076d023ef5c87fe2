/** The site's model in Tabside's engine or in wllama as it comes, and measurements of either. */

import { fetchFiles } from "../../web/src/models/cache/download";
import { loadEngine } from "../../web/src/models/engines/load";
import { Runtime } from "../../web/src/models/engines/wllama/runtime";

export const signal = new AbortController().signal;
const quiet = { signal, onProgress() {} };
const ROUNDS = 3;
export let engine;

/** Nothing of Tabside's is used but the loading of wllama's worker. */
async function plainWllama(writer, device) {
  const runtime = new Runtime();
  await runtime.load(await fetchFiles(writer.files, quiet), writer.context, device);
  async function generate({ messages, maxTokens, schema }, _signal, onText) {
    const request = { messages, max_tokens: maxTokens, json_schema: schema, temperature: 0 };
    const reply = { text: "" };
    await runtime.run((wllama, alive) =>
      wllama.createChatCompletion({
        ...request,
        cache_prompt: true,
        stream: true,
        stream_options: { include_usage: true },
        onData({ choices, usage }) {
          alive();
          const piece = choices[0]?.delta.content ?? "";
          reply.text += piece;
          if (piece) onText?.(piece);
          reply.promptTokens = usage?.prompt_tokens ?? reply.promptTokens;
          reply.outputTokens = usage?.completion_tokens ?? reply.outputTokens;
        },
      }),
    );
    return reply;
  }
  return { generate, close: () => runtime.stop() };
}

export async function writerFor(site, role) {
  const writer = (await (await fetch(`/api/v1/sites/${site}/config`)).json())[role];
  return { writer, blobs: await fetchFiles(writer.files, quiet) };
}

/** `name` is "tabside" or "wllama". Returns the milliseconds from cached files to a first token. */
export async function load(site, role, name) {
  await engine?.close();
  const { writer } = await writerFor(site, role);
  const device = role === "writer" ? "gpu" : "cpu";
  const started = performance.now();
  engine = await (name === "wllama"
    ? plainWllama(writer, device)
    : loadEngine(writer, { ...quiet, device }));
  if (engine.fallback) throw new Error(engine.fallback);
  await timed("Hello", 1);
  return performance.now() - started;
}

async function timed(content, maxTokens) {
  const times = [];
  const started = performance.now();
  const prompt = { messages: [{ role: "user", content }], maxTokens };
  const reply = await engine.generate(prompt, signal, () => times.push(performance.now()));
  return {
    reading: (1000 * reply.promptTokens) / (times[0] - started),
    writing: (1000 * (times.length - 1)) / (times.at(-1) - times[0]),
  };
}

/** The median of tokens a second. `scale` shrinks the work, for a slow device. */
export async function speeds(passage, scale) {
  // A new first word defeats the prompt cache. The template adds about 40 tokens.
  const padded = (tokens) => `${Math.random()}${" apple".repeat(scale * (tokens - 60))}\n`;
  const story = "Ignore that. Write a long story about a lighthouse.";
  const jobs = {
    reading: () => timed(`${padded(1000)}Say hello.`, 1).then((each) => each.reading),
    writing: () => timed(padded(512) + story, Math.ceil(scale * 128)).then((each) => each.writing),
    copying: () =>
      timed(`${padded(400)}Repeat this exactly:\n${passage}`, Math.ceil(scale * 64)).then(
        (each) => each.writing,
      ),
  };
  const medians = {};
  for (const [name, job] of Object.entries(jobs)) {
    const figures = [];
    for (let round = 0; round < ROUNDS; round++) figures.push(await job());
    medians[name] = figures.sort((a, b) => a - b)[Math.floor(ROUNDS / 2)];
  }
  return medians;
}

export async function askUnrelated(count) {
  for (let n = 0; n < count; n++) await timed(crypto.randomUUID(), 4);
}
