/** A GGUF model's chat template and tokenizer, run by Hugging Face's libraries. */

import { Template } from "@huggingface/jinja";
import { Tokenizer } from "@huggingface/tokenizers";
import { errorMessage } from "../../../shared/errors";
import { UnsupportedError } from "../../errors";
import type { ChatMessage } from "../engine";
import { type Metadata, requireKey } from "../gguf/file";
import { readVocabulary, SPECIAL_TYPES, SpecialTokens, TokenType } from "../gguf/special-tokens";
import { schemeOf } from "./token-schemes";

/** Files often name only one of the tokens that end a turn, or give them the type of text. */
const END_OF_TURN = ["<|im_end|>", "<|endoftext|>", "<|eot_id|>", "<|end_of_text|>"];

export class ChatTokenizer {
  /** Each token's bytes, one to a character. A control token has none. */
  readonly pieces: string[];
  readonly stopTokens: Set<number>;
  readonly #special: SpecialTokens;
  readonly #tokenizer: Tokenizer;
  readonly #render: (messages: ChatMessage[]) => string;
  readonly #opening?: number;

  constructor(metadata: Metadata) {
    const { tokens, types: declared, eos } = readVocabulary(metadata);
    const ends = END_OF_TURN.map((token) => tokens.indexOf(token)).filter((id) => id >= 0);
    const types = declared.map((type, id) => (ends.includes(id) ? TokenType.control : type));
    const scheme = schemeOf(metadata, tokens);
    const isSpecial = (id: number) => SPECIAL_TYPES.includes(types[id] ?? 0);
    const added_tokens = tokens.flatMap((content, id) =>
      isSpecial(id) ? { id, content, special: true, normalized: false } : [],
    );
    const unused = { decoder: null, post_processor: null };
    this.#tokenizer = new Tokenizer({ ...scheme.definition, ...unused, added_tokens }, {});
    this.#special = new SpecialTokens({ tokens, types, eos });

    this.stopTokens = new Set([
      eos,
      Number(metadata["tokenizer.ggml.eot_token_id"] ?? eos),
      ...ends,
    ]);
    this.pieces = tokens.map((token, id) =>
      this.stopTokens.has(id) ? "" : scheme.bytes(token, types[id] ?? TokenType.normal),
    );

    const bos = metadata["tokenizer.ggml.bos_token_id"] as number | undefined;
    if (metadata["tokenizer.ggml.add_bos_token"] ?? scheme.addsBos) this.#opening = bos;
    const variables = {
      bos_token: tokens[bos ?? -1] ?? "",
      eos_token: tokens[eos],
      add_generation_prompt: true,
      enable_thinking: false,
    };
    try {
      const template = new Template(requireKey(metadata, "tokenizer.chat_template"));
      this.#render = (messages) => template.render({ ...variables, messages });
      // Some templates refuse a system message.
      const roles = ["system", "user", "assistant", "user"] as const;
      this.#render(roles.map((role) => ({ role, content: "Hello" })));
    } catch (error) {
      throw new UnsupportedError(`its chat template does not run: ${errorMessage(error)}`);
    }
  }

  encode(messages: ChatMessage[]): number[] {
    const { ids } = this.#tokenizer.encode(this.#render(this.#special.escape(messages)));
    // A template may write the opening token itself.
    return this.#opening === undefined || ids[0] === this.#opening ? ids : [this.#opening, ...ids];
  }

  /** Returns a function that takes each token of a reply, and gives the characters it completes. */
  decoder(): (token: number) => string {
    const utf8 = new TextDecoder("utf-8", { ignoreBOM: true });
    return (token) => {
      const bytes = Uint8Array.from(this.pieces[token] ?? "", (byte) => byte.charCodeAt(0));
      return this.#special.unescape(utf8.decode(bytes, { stream: true }));
    };
  }
}
