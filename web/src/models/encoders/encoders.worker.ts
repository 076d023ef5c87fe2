/** Runs the embedder, the judge or the verifier, apart from the page and from the chat model. */

import { Tokenizer } from "@huggingface/tokenizers";
import type * as Ort from "onnxruntime-web";
import { verifyClaim } from "./claims";
import { judgePair, type Network } from "./pairs";
import type { Backend, EncoderCall, EncoderFiles, EncoderReply } from "./protocol";

const RUNTIMES = { webgpu: () => import("./ort-webgpu"), wasm: () => import("./ort-wasm") };

interface Encoder extends Network {
  /** With the special tokens. */
  encode(text: string): number[];
}

const loaded: Record<string, Encoder> = {};

const send = (reply: EncoderReply) => postMessage(reply);

async function open(ort: typeof Ort, backend: Backend, files: EncoderFiles): Promise<Encoder> {
  const json = async (blob: Blob) => JSON.parse(await blob.text());
  const tokenizer = new Tokenizer(await json(files.tokenizer), await json(files.config));
  const options = { executionProviders: [backend], logSeverityLevel: 3 as const };
  const session = await ort.InferenceSession.create(await files.model.arrayBuffer(), options);
  const tensor = (row: number[]) =>
    new ort.Tensor("int64", BigInt64Array.from(row, BigInt), [1, row.length]);

  return {
    encode: (text) => tokenizer.encode(text).ids,
    tokens: (text) => tokenizer.encode(text, { add_special_tokens: false }).ids,
    async run(ids, types = ids.map(() => 0)) {
      const feed: Record<string, Ort.Tensor> = {
        input_ids: tensor(ids),
        attention_mask: tensor(ids.map(() => 1)),
      };
      if (session.inputNames.includes("token_type_ids")) feed.token_type_ids = tensor(types);
      return Object.values(await session.run(feed))[0]?.data as Float32Array;
    },
  };
}

async function load({ backend, models }: Extract<EncoderCall, { type: "load" }>): Promise<void> {
  const { ort, wasm } = await RUNTIMES[backend]();
  // Threads need a cross-origin isolated page, which a host seldom is.
  Object.assign(ort.env.wasm, { wasmPaths: { wasm }, numThreads: 1 });
  for (const [name, files] of Object.entries(models))
    loaded[name] = await open(ort, backend, files);
  if (backend === "webgpu") {
    (await ort.env.webgpu.device).lost.then(({ message }) => send({ lost: message }));
  }
}

/** The mean of some rows, at unit length. */
function pool(values: Float32Array, rows: number): Float32Array {
  const width = values.length / rows;
  const sum = new Float32Array(width);
  for (const [i, value] of values.entries()) sum[i % width] = (sum[i % width] ?? 0) + value;
  const norm = Math.hypot(...sum);
  return sum.map((value) => value / norm);
}

/** A text that is too long for the model is embedded in halves. */
async function embed(
  model: Encoder,
  call: Extract<EncoderCall, { type: "embed" }>,
): Promise<Float32Array> {
  const ids = model.encode(call.prefix + call.text);
  if (ids.length <= call.maxTokens) return pool(await model.run(ids), ids.length);
  const first = [...call.text];
  const second = first.splice(Math.floor(first.length / 2));
  const half = (characters: string[]) => embed(model, { ...call, text: characters.join("") });
  return pool(Float32Array.of(...(await half(first)), ...(await half(second))), 2);
}

async function perform(call: EncoderCall): Promise<Float32Array> {
  const { embedder, judge, verifier } = loaded;
  if (call.type === "load") return load(call).then(() => new Float32Array());
  if (call.type === "embed" && embedder) return embed(embedder, call);
  if (call.type === "judge" && judge) return judgePair(judge, call.frame, call);
  if (call.type === "verify" && verifier) return verifyClaim(verifier, call.frame, call);
  throw new Error(`No model is loaded to ${call.type}.`);
}

addEventListener("message", ({ data }: MessageEvent<EncoderCall>) => {
  perform(data).then(
    (values) => send({ values }),
    (error) => send({ error: String(error) }),
  );
});
