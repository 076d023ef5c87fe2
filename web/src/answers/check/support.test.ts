/** Which of the site's sentences each written one points at. */

import { expect, test } from "vitest";
import { clean } from "./clean";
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

const input = (lang: string, ...sentences: string[]) => ({
  question: "how?",
  lang,
  evidence: [{ title: "Acme", section: "", lang: "en", sentences }],
});

test("no sentence ends inside code, or before a list's number", () => {
  const steps = ["1. Run `git add .` and then `git commit`.\n", "2. Press reset."];
  const written = withSupport(steps.join(""), input("en", "Press reset."));
  expect(written.map(({ text }) => text)).toEqual(steps);
});

test("a title's word or a translation points at no sentence", () => {
  const sentences = ["Parking is free.", "Dogs are welcome."];
  expect(withSupport("Ask Acme.", input("en", ...sentences))[0]?.support).toEqual([]);
  const german = withSupport("Hunde sind bei Acme willkommen.", input("de", ...sentences));
  expect(german[0]?.support).toEqual([]);
});

test.each([
  ["Use **`sys.argv[1]`** in `__init__` [1].", "Use `sys.argv[1]` in `__init__`."],
  ["Set:\n```yaml\nhttp:\n    port: 80\n```", "Set:\n```\nhttp:\n    port: 80\n```"],
  ["Run:\n```make\n```", "Run:\n```make\n```"],
])("cleaning %j leaves its code whole", (raw, cleaned) => {
  expect(clean(raw)).toBe(cleaned);
});
