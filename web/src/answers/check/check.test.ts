/** The checker, on made-up drafts and on the example site's labelled ones. */

import { expect, test } from "vitest";
import drafts from "../../../../benchmarks/example/drafts.jsonl?raw";
import varied from "../../../../benchmarks/example/drafts-varied.jsonl?raw";
import { type CheckInput, check } from "./check";
import { clean } from "./clean";
import { checkRow, readRows } from "./labelled";

const SENTENCES = [
  "Plan: Basic; Price: $9 a month; Weight: 28 lb",
  "Plan: Gold; Price: $19 a month",
  "Mara Quill opened the shop on 4 May 2011.",
  "Returns are accepted for two weeks.",
  "We do not repair scooters.",
  "Write to help@shop.example.",
];

function fault(draft: string, question = "What can you tell me?", more: Partial<CheckInput> = {}) {
  const evidence = [{ title: "Shop", section: "", lang: "en", sentences: SENTENCES }];
  const verdict = check(clean(draft), { question, lang: "en", evidence, ...more });
  return verdict.ok ? "none" : verdict.fault;
}

test.each([
  ["The Gold plan costs 19 dollars a month.", "none"],
  ["**Returns** are accepted for 14 days [1].", "none"],
  ["The Gold plan costs $9 a month.", "number"],
  ["The Gold plan costs €19 a month.", "number"],
  ["The Gold plan costs $19 a year.", "number"],
  ["The Basic plan has 28 gears.", "number"],
  ["Mara Quill opened the shop on 4 June 2011.", "number"],
  ["Nora Quill opened the shop in 2011.", "name"],
  ["Write to help@shop.example.org.", "link"],
  ["We repair scooters.", "negation"],
  ["Returns are not accepted.", "negation"],
  ["Returns are free.", "unsupported"],
  ["I don't know.", "refusal"],
  ["Question: What can you tell me?", "commentary"],
  ["", "empty"],
])("%s has the fault: %s", (draft, expected) => {
  expect(fault(draft)).toBe(expected);
});

test("a figure is not given to something that only the question names", () => {
  expect(fault("A tandem costs $9 a month.", "How much is a tandem?")).toBe("unsupported");
});

test("a heading does not lend its name to one row when another row has it", () => {
  const sentences = ["Item: Cap; Price: $8", "Item: Straw hat; Price: $25"];
  const evidence = [{ title: "Prices", section: "Hats", lang: "en", sentences }];
  const priced = (draft: string) => fault(draft, "How much is a hat?", { evidence });
  expect(priced("A hat costs $8.")).toBe("number");
  expect(priced("A hat costs $25.")).toBe("none");
  expect(priced("A cap costs $8.")).toBe("none");
});

test("a model may state two figures but not rank them", () => {
  const question = "Which is cheaper, Basic or Gold?";
  expect(fault("Basic is $9 a month, and Gold is $19 a month.", question)).toBe("none");
  expect(fault("Gold is cheaper, at $19 a month.", question)).toBe("unsupported");
});

test("an answer must come from the sentence that the search chose", () => {
  const [draft, question] = ["Mara Quill opened the shop.", "Who opened the shop?"];
  expect(fault(draft, question, { anchors: SENTENCES.slice(2, 3) })).toBe("none");
  expect(fault(draft, question, { anchors: SENTENCES.slice(3, 4) })).toBe("stray");
});

test("a translation still has its figures and names checked", () => {
  const spanish = (draft: string) => fault(draft, "¿Quién abrió la tienda?", { lang: "es" });
  expect(spanish("La abrió Mara Quill en 2011.")).toBe("none");
  expect(spanish("La abrió Mara Quill en 2012.")).toBe("number");
  expect(spanish("La abrió Nora Vega en 2011.")).toBe("name");
});

test("of the example's drafts it passes 90% of the true and rejects 95% of the changed", async () => {
  const judged = (await Promise.all(readRows(drafts + varied).map((row) => checkRow(row)))).flat();
  const passed = (supported: boolean) => {
    const some = judged.filter((draft) => draft.supported === supported);
    return some.filter((draft) => draft.verdict.ok).length / some.length;
  };
  expect(passed(true)).toBeGreaterThanOrEqual(0.9);
  expect(passed(false)).toBeLessThanOrEqual(0.05);
});
