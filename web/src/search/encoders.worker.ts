/** Runs the embedder and the reranker, apart from the page and from the answer model's worker. */

import { Tokenizer } from "@huggingface/tokenizers";
import type * as Ort from "onnxruntime-web";
import type { Backend, Call, EncoderFiles, Outcome } from "./protocol";

const RUNTIMES = { webgpu: () => import("./ort-webgpu"), wasm: () => import("./ort-wasm") };

interface Encoder {
  /** Shortens the texts with `shorten` until they fit the model. */
  run(texts: string[], shorten: (texts: string[]) => string[]): Promise<Ort.Tensor>;
}

let embedder: Encoder | undefined;
let reranker: Encoder | undefined;

const send = (outcome: Outcome) => postMessage(outcome);

async function open(ort: typeof Ort, backend: Backend, files: EncoderFiles): Promise<Encoder> {
  const json = async (blob: Blob) => JSON.parse(await blob.text());
  const tokenizer = new Tokenizer(await json(files.tokenizer), await json(files.config));
  const options = { executionProviders: [backend], logSeverityLevel: 3 as const };
  const session = await ort.InferenceSession.create(await files.model.arrayBuffer(), options);
  const tensor = (row: number[]) =>
    new ort.Tensor("int64", BigInt64Array.from(row, BigInt), [1, row.length]);

  const run: Encoder["run"] = async (texts, shorten) => {
    const [text = "", text_pair] = texts;
    const encoding = tokenizer.encode(text, { text_pair, return_token_type_ids: true });
    if (encoding.ids.length > files.maxTokens) return run(shorten(texts), shorten);
    const feed: Record<string, Ort.Tensor> = {
      input_ids: tensor(encoding.ids),
      attention_mask: tensor(encoding.attention_mask),
    };
    if (session.inputNames.includes("token_type_ids"))
      feed.token_type_ids = tensor(encoding.token_type_ids);
    return Object.values(await session.run(feed))[0] as Ort.Tensor;
  };
  return { run };
}

async function load({ backend, ...files }: Extract<Call, { type: "load" }>): Promise<void> {
  const { ort, wasm } = await RUNTIMES[backend]();
  // Threads need a cross-origin isolated page, which a host seldom is.
  Object.assign(ort.env.wasm, { wasmPaths: { wasm }, numThreads: 1 });
  embedder = await open(ort, backend, files.embedder);
  reranker = files.reranker && (await open(ort, backend, files.reranker));
  if (backend === "webgpu") {
    (await ort.env.webgpu.device).lost.then(({ message }) => send({ lost: message }));
  }
}

/** The mean of the tokens' states, at unit length. */
function pool({ data, dims }: Ort.Tensor): Float32Array {
  const width = dims.at(-1) ?? 1;
  const sum = new Float32Array(width);
  for (const [i, value] of (data as Float32Array).entries())
    sum[i % width] = (sum[i % width] ?? 0) + value;
  const norm = Math.hypot(...sum);
  return sum.map((value) => value / norm);
}

async function perform(call: Call): Promise<Float32Array> {
  if (call.type === "load") return load(call).then(() => new Float32Array());
  const tenth = (text: string) => Math.ceil(text.length / 10);
  if (call.type === "embed" && embedder) {
    // Of a question that is too long, the end is what is being asked.
    const fromStart = ([text = ""]: string[]) => [
      call.prefix + text.slice(call.prefix.length + tenth(text)),
    ];
    return pool(await embedder.run([call.prefix + call.text], fromStart));
  }
  if (call.type === "rerank" && reranker) {
    const longerSide = (texts: string[]) => {
      const longest = Math.max(...texts.map((text) => text.length));
      return texts.map((text) => (text.length === longest ? text.slice(0, -tenth(text)) : text));
    };
    return (await reranker.run([call.question, call.text], longerSide)).data as Float32Array;
  }
  throw new Error(`No model is loaded to ${call.type}.`);
}

addEventListener("message", ({ data }: MessageEvent<Call>) => {
  perform(data).then(
    (values) => send({ values }),
    (error) => send({ error: String(error) }),
  );
});
