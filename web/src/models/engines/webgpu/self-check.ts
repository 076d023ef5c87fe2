/**
 * Two checks that run before a model is used, because some GPU drivers miscompile a shader without
 * reporting any error. Both throw an `UnsupportedError` if this GPU computes wrongly.
 */

import { EngineError, UnsupportedError } from "../../errors";
import type { GgufModel, Tensor } from "../gguf/file";
import { FORMATS, type Format, unitBytes } from "./formats";
import EXPECTED from "./self-check.json";
import { type Pass, Transformer } from "./transformer";

const [WIDTH, VOCABULARY, CONTEXT] = [256, 16, 80];
/** As a share of the range of the logits. */
const TOLERANCE = 0.005;
/** The lengths of the passes: one for each kernel that multiplies. */
const PASSES = [66, 3, 1];
export const CHECK_TOKENS = Array.from(
  { length: 70 },
  (_, at) => (at * at + (at >> 2)) % VOCABULARY,
);

/** Each matrix's GGML type and rows, and a 16-bit float that gives its weights a sensible size. */
const MATRICES: Record<string, [type: number, rows: number, scale: number]> = {
  token_embd: [8, VOCABULARY, 0x1800],
  "blk.0.attn_q": [2, WIDTH, 0x2400],
  "blk.0.attn_k": [2, WIDTH / 2, 0x2400],
  "blk.0.attn_v": [2, WIDTH / 2, 0x2400],
  "blk.0.attn_output": [12, WIDTH, 0x0400],
  "blk.0.ffn_gate": [8, WIDTH, 0x1400],
  "blk.0.ffn_up": [8, WIDTH, 0x1400],
  "blk.0.ffn_down": [14, WIDTH, 0x0400],
};

export function checkModel(): GgufModel {
  let seed = 1;
  const randomByte = () => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return seed >>> 24;
  };
  const tensors = new Map<string, Tensor>();
  for (const [name, [type, rows, scale]] of Object.entries(MATRICES)) {
    const format = FORMATS[type] as Format;
    const size = unitBytes(format);
    const bytes = new Uint8Array(((rows * WIDTH) / format.weights) * size).map(randomByte);
    const halves = new Uint16Array(bytes.buffer);
    for (let unit = 0; unit < halves.length; unit += size / 2) {
      const at = unit + (format.headerLast ? size / 2 - 1 : 0);
      // Q4_K has its two factors in the payload. The second is eight times the first.
      halves.set(format.headerBytes ? [scale] : [scale, scale + 0x0c00], at);
    }
    tensors.set(`${name}.weight`, { type, shape: [WIDTH, rows], data: new Blob([bytes]) });
  }
  for (const name of ["blk.0.attn_norm", "blk.0.ffn_norm", "output_norm"]) {
    const gains = new Float32Array(WIDTH).map(() => 0.5 + randomByte() / 256);
    tensors.set(`${name}.weight`, { type: 0, shape: [WIDTH], data: new Blob([gains]) });
  }
  const metadata = {
    "general.architecture": "llama",
    "llama.block_count": 1,
    "llama.embedding_length": WIDTH,
    "llama.feed_forward_length": WIDTH,
    "llama.attention.head_count": 4,
    "llama.attention.head_count_kv": 2,
    "llama.attention.layer_norm_rms_epsilon": 1e-5,
  };
  return { metadata, tensors };
}

/** Runs a tiny model with fixed random weights, and compares its logits with PyTorch's. */
export async function checkAgainstStored(device: GPUDevice): Promise<void> {
  const model = await Transformer.load(device, checkModel(), CONTEXT);
  let position = 0;
  for (const [at, length] of PASSES.entries()) {
    const tokens = CHECK_TOKENS.slice(position, position + length);
    await compare(model, { position, tokens, outputs: 1 }, EXPECTED[at] ?? []);
    position += length;
  }
  model.free();
}

/**
 * A model's sizes are written into its shaders, so the tiny model cannot vouch for the real one's.
 * This predicts one token through each of its kernels that multiply, which must agree.
 */
export async function checkKernelsAgree(model: Transformer): Promise<void> {
  let expected: ArrayLike<number> | undefined;
  const end = PASSES[0] as number;
  for (const length of PASSES) {
    const tokens = CHECK_TOKENS.slice(end - length, end);
    const outputs = Math.min(length, 2);
    expected = await compare(model, { position: end - length, tokens, outputs }, expected);
  }
}

/** Checks the pass's last output, and returns its logits. */
async function compare(model: Transformer, pass: Pass, expected?: ArrayLike<number>) {
  const choices = await model.run(pass).catch((error) => {
    if (error instanceof EngineError && error.fault === "crashed") return [];
    throw error;
  });
  const logits = await model.logits(pass.outputs - 1);
  const highest = logits.reduce((a, b) => Math.max(a, b));
  const margin = TOLERANCE * (highest - logits.reduce((a, b) => Math.min(a, b)));
  const close = logits.every((logit, id) => Math.abs(logit - (expected?.[id] ?? logit)) < margin);
  if (!close || logits[choices.at(-1)?.token ?? -1] !== highest) {
    throw new UnsupportedError("this GPU failed its self-check");
  }
  return logits;
}
