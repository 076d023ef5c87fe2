/** What the engine needs to know about a GGUF model's tokens, which wllama does not tell. */

import { escapeRegExp } from "../../../shared/text/regexp";
import { readMetadata } from "./gguf";

/** llama.cpp's token types that it matches anywhere in a prompt: unknown, control, user-defined. */
const SPECIAL_TYPES = [2, 3, 4];
/** A line break, tab or backtick, as byte-level BPE and SentencePiece spell them. */
const LAYOUT = { gpt2: /[Ċĉ`]/, other: /[\n\t`]|^<0x(09|0A|60)>$/ };
const ZERO_WIDTH_SPACE = "\u200b";

export class ModelTokens {
  /** Text that is always exactly one token, whatever surrounds it. */
  readonly filler: string;
  /** The tokens that indent JSON or fence it. A JSON string can escape these characters. */
  readonly layoutTokens: number[];
  readonly #special: RegExp;

  constructor(model: string, tokens: string[], types: number[], eos: number) {
    this.filler = tokens[eos] ?? "";
    const layout = model === "gpt2" ? LAYOUT.gpt2 : LAYOUT.other;
    this.layoutTokens = tokens.flatMap((token, id) => (layout.test(token) ? id : []));
    // Some models also list runs of spaces as user-defined tokens.
    const special = tokens.filter(
      (token, id) => id === eos || (SPECIAL_TYPES.includes(types[id] ?? 0) && /\S\S/.test(token)),
    );
    const patterns = special.map(escapeRegExp);
    this.#special = new RegExp(`(?=${patterns.join("|")}).`, "gsu");
  }

  static async read(model: Blob): Promise<ModelTokens> {
    const keys = ["model", "tokens", "token_type", "eos_token_id"];
    const values = await readMetadata(
      model,
      keys.map((key) => `tokenizer.ggml.${key}`),
    );
    return new ModelTokens(...(values as ConstructorParameters<typeof ModelTokens>));
  }

  /** Break up special tokens invisibly, so that `<|im_end|>` in a page cannot end a turn. */
  escape(text: string): string {
    // llama.cpp's JSON parser refuses half a surrogate pair, as left by cutting text short.
    return text.toWellFormed().replace(this.#special, `$&${ZERO_WIDTH_SPACE}`);
  }

  /** Undo `escape` in what the model copied from its prompt. */
  unescape(text: string): string {
    return text.replaceAll(ZERO_WIDTH_SPACE, "");
  }
}
