/** Merging tools' schemas for LiteRT-LM. */

import { expect, test } from "vitest";

import { toolSchema } from "./schema";

test.each([
  ["integer", "integer", "integer"],
  ["integer", "number", "number"],
  ["integer", "string", undefined],
])("an argument that is %s in one tool and %s in another", (one, other, merged) => {
  const tools = [one, other].map((type) => ({ type: "object", properties: { size: { type } } }));
  expect(toolSchema({ anyOf: tools }).properties?.size?.type).toBe(merged);
});
