/** GGUF names a tokenizer where tokenizer.json defines it. These are the definitions, by name. */

import { UnsupportedError } from "../../errors";
import { type Metadata, requireKey } from "../gguf/file";
import { TokenType } from "../gguf/special-tokens";

export interface TokenScheme {
  /** In the form of tokenizer.json. */
  definition: { model: object; normalizer: object | null; pre_tokenizer: object | null };
  /** Whether a prompt opens with the first token, unless the file says. */
  addsBos: boolean;
  /** A token's bytes, one to a character. */
  bytes(token: string, type: number): string;
}

const GPT2 = String.raw`'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+`;
const withNumbers = (number: string) =>
  String.raw`(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|${number}|` +
  String.raw` ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+`;

/** The patterns that split text before byte-level BPE, by `tokenizer.ggml.pre`. */
const SPLITS: Record<string, string[]> = {
  "gpt-2": [GPT2],
  smollm: [String.raw`\p{N}`, GPT2],
  qwen2: [withNumbers(String.raw`\p{N}`)],
  "llama-bpe": [withNumbers(String.raw`\p{N}{1,3}`)],
};

/** Byte-level BPE writes these bytes as themselves, and the others in order from U+0100. */
const PRINTABLE = /[!-~¡-¬®-ÿ]/;
const UNPRINTABLE = Array.from({ length: 256 }, (_, byte) => String.fromCharCode(byte)).filter(
  (byte) => !PRINTABLE.test(byte),
);

const utf8Bytes = (text: string) => String.fromCharCode(...new TextEncoder().encode(text));

export function schemeOf(metadata: Metadata, tokens: string[]): TokenScheme {
  const model = requireKey(metadata, "tokenizer.ggml.model");
  const vocab = Object.fromEntries(tokens.map((token, id) => [token, id]));
  if (model === "gpt2") return byteLevel(metadata, vocab);
  if (model === "llama") return sentencePiece(metadata, vocab, tokens);
  throw new UnsupportedError(`its tokenizer is ${model}`);
}

function byteLevel(metadata: Metadata, vocab: Record<string, number>): TokenScheme {
  const name = String(metadata["tokenizer.ggml.pre"]);
  const splits = SPLITS[name]?.map((Regex) => ({
    type: "Split",
    pattern: { Regex },
    behavior: "Isolated",
    invert: false,
  }));
  if (!splits) throw new UnsupportedError(`its pre-tokenizer is ${name}`);
  const pretokenizers = [...splits, { type: "ByteLevel", use_regex: false }];
  const merges = requireKey(metadata, "tokenizer.ggml.merges");
  const isLlama3 = name === "llama-bpe";
  return {
    definition: {
      model: { type: "BPE", vocab, merges, ignore_merges: isLlama3 },
      normalizer: null,
      pre_tokenizer: { type: "Sequence", pretokenizers },
    },
    addsBos: isLlama3,
    bytes(token, type) {
      if (type === TokenType.userDefined) return utf8Bytes(token);
      if (type !== TokenType.normal) return "";
      return token.replace(/[^\0-ÿ]/g, (mark) => UNPRINTABLE[mark.charCodeAt(0) - 256] ?? "");
    },
  };
}

function sentencePiece(
  metadata: Metadata,
  vocab: Record<string, number>,
  tokens: string[],
): TokenScheme {
  // It joins whichever neighbours make the token with the best score, which is BPE in that order.
  const scores = requireKey<number[]>(metadata, "tokenizer.ggml.scores");
  const ranked = [...tokens.keys()].sort((a, b) => (scores[b] ?? 0) - (scores[a] ?? 0));
  const merges = ranked.flatMap((id) => {
    const token = tokens[id] ?? "";
    const halves = token.split("").map((_, at) => [token.slice(0, at), token.slice(at)]);
    return halves.filter((pair) => pair.every((half) => Object.hasOwn(vocab, half)));
  });
  const prefixed = metadata["tokenizer.ggml.add_space_prefix"] ?? true;
  const normalizers = [
    ...(prefixed ? [{ type: "Prepend", prepend: "▁" }] : []),
    { type: "Replace", pattern: { String: " " }, content: "▁" },
  ];
  return {
    definition: {
      model: { type: "BPE", vocab, merges, byte_fallback: true },
      normalizer: { type: "Sequence", normalizers },
      pre_tokenizer: null,
    },
    addsBos: true,
    bytes(token, type) {
      // A byte is written as <0x0A>.
      if (type === TokenType.byte) return String.fromCharCode(Number(token.slice(1, -1)));
      const isText = type === TokenType.normal || type === TokenType.userDefined;
      return isText ? utf8Bytes(token.replaceAll("▁", " ")) : "";
    },
  };
}
