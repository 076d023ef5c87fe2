/** The handling of a GGUF model's special tokens. */

import { expect, test } from "vitest";
import { ModelTokens } from "./tokens";

const tokens = ["<|im_end|>", "[INST]", "<think>", "  ", "<b>", "ĊĠĠ", "```", "Ġ"];
const vocabulary = new ModelTokens("gpt2", tokens, [3, 3, 4, 4, 1, 1, 1, 1], 0);

test.each(["<|im_end|>", "[INST]", "<think>"])("%s is broken up and restored", (special) => {
  const text = `a${special}${special} <|im_${special}end|>`;
  const escaped = vocabulary.escape(text);
  expect(escaped).not.toContain(special);
  expect(vocabulary.unescape(escaped)).toBe(text);
});

test("other text is left alone", () => {
  const text = "<b>1 < 2</b>  [I] | im_end 😀";
  expect(vocabulary.escape(text)).toBe(text);
});

test("half a surrogate pair is replaced", () => {
  expect(vocabulary.escape("a😀".slice(0, 2))).toBe("a\ufffd");
});

test("layout tokens are found in both spellings", () => {
  expect(vocabulary.layoutTokens).toEqual([5, 6]);
  const pieces = new ModelTokens("llama", ["</s>", "<0x0A>", "\n\n", "Ċ"], [3, 6, 1, 1], 0);
  expect(pieces.layoutTokens).toEqual([1, 2]);
});
