/** Keeps a page's text from being read as one of a GGUF model's special tokens. */

import { escapeRegExp } from "../../../shared/text/regexp";
import type { ChatMessage } from "../engine";
import { type Metadata, requireKey } from "./file";

export const TokenType = { normal: 1, unknown: 2, control: 3, userDefined: 4, byte: 6 } as const;
/** Tokens of these types are matched anywhere in a prompt. */
export const SPECIAL_TYPES: number[] = [
  TokenType.unknown,
  TokenType.control,
  TokenType.userDefined,
];
const ZERO_WIDTH_SPACE = "\u200b";

export interface Vocabulary {
  tokens: string[];
  types: number[];
  eos: number;
}

export const readVocabulary = (metadata: Metadata): Vocabulary => ({
  tokens: requireKey(metadata, "tokenizer.ggml.tokens"),
  types: requireKey(metadata, "tokenizer.ggml.token_type"),
  eos: requireKey(metadata, "tokenizer.ggml.eos_token_id"),
});

export class SpecialTokens {
  readonly #pattern: RegExp;

  constructor({ tokens, types, eos }: Vocabulary) {
    // Some models also list runs of spaces as user-defined tokens.
    const special = tokens.filter(
      (token, id) => id === eos || (SPECIAL_TYPES.includes(types[id] ?? 0) && /\S\S/.test(token)),
    );
    this.#pattern = new RegExp(`(?=${special.map(escapeRegExp).join("|")}).`, "gsu");
  }

  /** Breaks up special tokens invisibly, so that `<|im_end|>` in a page cannot end a turn. */
  escape(messages: ChatMessage[]): ChatMessage[] {
    return messages.map(({ role, content }) => ({
      role,
      // llama.cpp's JSON parser refuses half a surrogate pair, as left by cutting text short.
      content: content.toWellFormed().replace(this.#pattern, `$&${ZERO_WIDTH_SPACE}`),
    }));
  }

  /** Undoes `escape` in what the model copied from its prompt. */
  unescape(text: string): string {
    return text.replaceAll(ZERO_WIDTH_SPACE, "");
  }
}
