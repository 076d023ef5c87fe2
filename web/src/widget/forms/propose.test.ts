/** The model is a stand-in that invents, which is the fault to be caught. */

import { expect, test } from "vitest";
import type { Form, FormField } from "../../shared/api";
import { propose } from "./propose";

const field = (
  name: string,
  holds: FormField["holds"],
  options: FormField["options"] = [],
): FormField => ({
  name,
  type: options.length ? "select" : "text",
  label: name,
  argument: name,
  holds,
  options,
});
const fields = [
  field("name", "name"),
  field("email", "email"),
  field("phone", "tel"),
  field("town", ""),
  field("topic", "", [
    ["1", "Repair"],
    ["2", "Rental"],
  ]),
];
const properties = Object.fromEntries(fields.map(({ name }) => [name, { type: "string" }]));
const tool = {
  name: "fill",
  description: "Fill in",
  inputSchema: { type: "object", properties },
  annotations: { readOnlyHint: false, destructiveHint: false },
  common: true,
  creates: false,
  rule: "",
};
const examples = [{ say: "", calls: "", snapshot: "" }];
const vocabulary = { version: 1, tools: [tool], rules: {}, examples };
const form: Form = { id: 1, url: "", purpose: "", lang: "en", fields, vocabulary };
const { signal } = new AbortController();

test.each([
  [
    ["Me llamo José de la Cruz, +34 612 34 56 78"],
    { name: "José de la Cruz", phone: "+34 612 34 56 78" },
  ],
  [["I am looking for a repair on 2026-12-24"], { topic: "1" }],
  [["I don't want a rental"], {}],
  [["a@x.example or b@x.example?"], {}],
  [["Use a@x.example.", "Sorry, b@x.example."], { email: "b@x.example" }],
])("without a model: %s", async (said, values) => {
  expect(await propose(form, said, undefined, signal)).toEqual(values);
});

test("a model's value counts only if the visitor said it", async () => {
  const text =
    'fill(name="Ana Smith", email="ana", phone="555 0100", town="porto", topic="Rental")';
  const model = { generate: async () => ({ text }), close: async () => {} };
  const values = await propose(form, ["Ana here, writing from Porto"], model, signal);
  expect(values).toEqual({ town: "Porto" });
});
