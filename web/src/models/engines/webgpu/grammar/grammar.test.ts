/** Grammars, schemas and token masks, against regular expressions and a schema validator. */

import { Validator } from "@cfworker/json-schema";
import fc from "fast-check";
import { expect, test } from "vitest";
import { characters, type Expression, type Range } from "./expression";
import { parseGbnf } from "./gbnf";
import { fromJsonSchema } from "./json-schema";
import { type GrammarState, startOf } from "./matcher";
import { TokenFilter } from "./token-filter";

fc.configureGlobal({ seed: 1 });

function after(start: GrammarState, text: string): GrammarState | null {
  const bytes = new TextEncoder().encode(text);
  return bytes.reduce<GrammarState | null>((state, byte) => state?.next(byte) ?? null, start);
}

const accepts = (grammar: Expression, text: string) =>
  Boolean(after(startOf(grammar), text)?.complete);

/** The same language in GBNF and as a regular expression. */
const { language } = fc.letrec<{ language: [string, string] }>((tie) => ({
  language: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom<[string, string]>(
      ['"a"', "a"],
      ['"é\\n"', "é\n"],
      ['""', ""],
      ["[a-b\\x0A]", "[a-b\n]"],
      ["[^a]", "[^a]"],
      [".", "[^]"],
    ),
    fc
      .tuple(tie("language"), fc.constantFrom("", "|"), tie("language"))
      .map(([a, sign, b]): [string, string] => [
        `(${a[0]} ${sign} ${b[0]})`,
        `(?:${a[1]}${sign}${b[1]})`,
      ]),
    fc
      .tuple(tie("language"), fc.constantFrom("?", "*", "+", "{2}", "{1,3}", "{2,}"))
      .map(([a, sign]): [string, string] => [`(${a[0]})${sign}`, `(?:${a[1]})${sign}`]),
  ),
}));

test("a grammar accepts what its regular expression does", () => {
  const text = fc.string({ unit: fc.constantFrom("a", "b", "é", "\n", "😀"), maxLength: 4 });
  fc.assert(
    fc.property(language, fc.array(text, { minLength: 30 }), ([gbnf, pattern], texts) => {
      const [grammar, expected] = [parseGbnf(`root ::= ${gbnf}`), new RegExp(`^${pattern}$`, "u")];
      for (const each of texts) expect(accepts(grammar, each)).toBe(expected.test(each));
    }),
  );
});

test("a range of characters has the right ends, whatever their lengths in UTF-8", () => {
  const point = fc.oneof(fc.nat(0x900), fc.nat(0x11000), fc.nat(0x10ffff));
  fc.assert(
    fc.property(point, point, point, (a, b, other) => {
      const range: Range = [Math.min(a, b), Math.max(a, b)];
      for (const code of [other, a, b, a - 1, a + 1, b - 1, b + 1]) {
        if (code < 0 || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff)) continue;
        const inside = range[0] <= code && code <= range[1];
        expect(accepts(characters([range]), String.fromCodePoint(code))).toBe(inside);
        expect(accepts(characters([range], true), String.fromCodePoint(code))).toBe(!inside);
      }
    }),
    { numRuns: 500 },
  );
});

test("rules may be recursive, run over lines and have comments", () => {
  const grammar = parseGbnf('root ::= a-list # any depth\na-list ::= "(" a-list* ")"\n  | "#"');
  const texts = ["(()(#))", "(()", "#"];
  expect(texts.map((text) => accepts(grammar, text))).toEqual([true, false, true]);
});

test.each([
  ['root ::= "a', 'a stray "'],
  ['root ::= ("a"', "not closed"],
  ['root ::= "a")', "cannot start with )"],
  ['start ::= "a"', "no rule root"],
  ["root ::= *", "nothing is before *"],
  ['root ::= root "a"', "left-recursive"],
])("%s is refused", (grammar, problem) => {
  expect(() => startOf(parseGbnf(grammar))).toThrow(problem);
});

test("a schema's grammar accepts the values that are valid", () => {
  const schema = {
    type: "object" as const,
    properties: {
      size: { enum: ["S", 2] },
      tags: { type: "array", items: { type: "string", maxLength: 1 }, minItems: 1, maxItems: 2 },
      price: { anyOf: [{ type: ["integer", "null"] }, { const: "free" }] },
    },
    required: ["tags"],
  };
  const tags = fc.array(fc.constantFrom("", "é", '"', "ab"), { maxLength: 3 });
  const [size, price] = [fc.constantFrom("S", "M", 2), fc.constantFrom(-3, 1.5, null, "free", "")];
  const [grammar, validator] = [fromJsonSchema(schema), new Validator(schema as object)];
  fc.assert(
    fc.property(fc.record({ size, tags, price }, { requiredKeys: [] }), (value) => {
      expect(accepts(grammar, JSON.stringify(value))).toBe(validator.validate(value).valid);
    }),
    { numRuns: 500 },
  );
});

// Token 0 ends the reply, two tokens spell "a", and "é" is split over two.
const PIECES = ["", "a", "ab", "abc", "b", "bc", "c", "a", "\xc3", "\xa9", "\n", "aa"];
const filter = new TokenFilter(PIECES, new Set([0]));

test("a mask has the tokens that the grammar can go on with", () => {
  fc.assert(
    fc.property(language, ([gbnf]) => {
      const state = startOf(parseGbnf(`root ::= ${gbnf}`));
      const [word = 0] = filter.mask(state);
      const allowed = PIECES.map((_, id) => (id ? !!filter.after(state, id) : state.complete));
      expect(PIECES.map((_, id) => Boolean(word & (1 << id)))).toEqual(allowed);
    }),
  );
});

test("forced text ends where there is a choice, and is spelt in the longest tokens", () => {
  const state = startOf(parseGbnf('root ::= "abcébc" ("a" | "b")'));
  expect(filter.forced(state, 7)).toEqual([3, 8, 9, 5]);
  expect(filter.forced(state, 2)).toEqual([3, 8]);
  expect(filter.forced(startOf(parseGbnf('root ::= "a"?')), 7)).toEqual([]);
});
