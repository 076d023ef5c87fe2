/** Reading a LiteRT-LM reply. */

import { expect, test } from "vitest";
import { resultIn } from "./result";

test.each([
  ['Sure:\n```json\n{"wet": true}\n```', '{"wet": true}'],
  ['{"wet": true}', '{"wet": true}'],
  ["It is wet.", "It is wet."],
])("a reply that skips the tool is passed on: %j", (content, expected) => {
  expect(resultIn([{ role: "assistant", content }], { type: "object" })).toBe(expected);
});
