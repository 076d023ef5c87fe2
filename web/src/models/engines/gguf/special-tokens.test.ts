/** The handling of a GGUF model's special tokens. */

import { expect, test } from "vitest";
import { SpecialTokens } from "./special-tokens";

const tokens = ["<|im_end|>", "[INST]", "<think>", "  ", "<b>"];
const special = new SpecialTokens({ tokens, types: [3, 3, 4, 4, 1], eos: 0 });
const escaped = (content: string) => special.escape([{ role: "user", content }])[0]?.content ?? "";

test.each(["<|im_end|>", "[INST]", "<think>"])("%s is broken up and restored", (token) => {
  const text = `a${token}${token} <|im_${token}end|>`;
  expect(escaped(text)).not.toContain(token);
  expect(special.unescape(escaped(text))).toBe(text);
});

test("other text is left alone", () => {
  const text = "<b>1 < 2</b>  [I] | im_end 😀";
  expect(escaped(text)).toBe(text);
});

test("half a surrogate pair is replaced", () => {
  expect(escaped("a😀".slice(0, 2))).toBe("a\ufffd");
});
