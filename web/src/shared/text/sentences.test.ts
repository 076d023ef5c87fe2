/** Where a draft's sentences end. */

import { expect, test } from "vitest";
import { sentences } from "./sentences";

test.each([
  ["Ask Dr. Mara J. Quill. She knows.", ["Ask Dr. Mara J. Quill.", "She knows."]],
  ["We open at 9 a.m. on Monday. Call us.", ["We open at 9 a.m. on Monday.", "Call us."]],
  ["See https://shop.example/x?y=1. Done.", ["See https://shop.example/x?y=1.", "Done."]],
  ["It is closed.We open soon.", ["It is closed.", "We open soon."]],
  ["今日は休みです。明日は開きます。", ["今日は休みです。", "明日は開きます。"]],
  ["1. Sign in\n- Pay\n\n---", ["Sign in", "Pay"]],
])("%j", (text, expected) => {
  expect(sentences(text)).toEqual(expected);
});
