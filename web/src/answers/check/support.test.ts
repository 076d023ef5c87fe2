/** Which of the site's sentences each written one points at. */

import { expect, test } from "vitest";
import { withSupport } from "./support";

test("each sentence gets its own support, and together they are the draft", () => {
  const sentences = ["Tea costs $2.", "Juice costs $3.", "The cafe closes at 17:00."];
  const evidence = [{ title: "Cafe", section: "Drinks", lang: "en", sentences }];
  const draft = "Juice is $3, and tea is $2.\nThe cafe closes at 17:00. Enjoy!";
  const written = withSupport(draft, { question: "prices and hours?", lang: "en", evidence });
  expect(written.map(({ text }) => text).join("")).toBe(draft);
  expect(written.map(({ support }) => support)).toEqual([
    ["Juice costs $3.", "Tea costs $2."],
    ["The cafe closes at 17:00."],
    [],
  ]);
});
