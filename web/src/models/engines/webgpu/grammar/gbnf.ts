/** Parses GBNF, the grammar notation of llama.cpp. */

import {
  characters,
  choice,
  type Expression,
  literal,
  type Range,
  repeat,
  sequence,
} from "./expression";

const TOKEN =
  /\s+|#.*|([\w-]+\s*::=|[\w-]+|"(?:[^"\\]|\\.)*"|\[(?:[^\]\\]|\\.)*\]|\{\d+,?\d*\}|[()|?*+.])|(.)/gu;
const CHARACTER = String.raw`\\x\p{AHex}{2}|\\u\p{AHex}{4}|\\U\p{AHex}{8}|\\.|[^]`;
const CHARACTERS = new RegExp(CHARACTER, "gu");
const RANGES = new RegExp(`(${CHARACTER})(?:-(${CHARACTER}))?`, "gu");
const ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t" };
const REPEATS: Record<string, Range> = { "?": [0, 1], "*": [0, Infinity], "+": [1, Infinity] };

/** Returns the rule `root`. */
export function parseGbnf(text: string): Expression {
  const tokens = [...text.matchAll(TOKEN)].flatMap(([, token, stray]) =>
    stray ? fail(`it has a stray ${stray}`) : (token ?? []),
  );
  const rules = new Map<string, Expression>();
  const used = new Set(["root"]);
  let at = 0;

  function alternatives(): Expression {
    const options = [terms()];
    while (tokens[at] === "|") {
      at++;
      options.push(terms());
    }
    return choice(...options);
  }

  function terms(): Expression {
    const items: Expression[] = [];
    for (let token = tokens[at]; token && !/^[|)]$|::=$/.test(token); token = tokens[at]) {
      at++;
      const counts = REPEATS[token] ?? bounds(token);
      if (!counts) items.push(term(token));
      else items.push(repeat(items.pop() ?? fail(`nothing is before ${token}`), ...counts));
    }
    return sequence(...items);
  }

  function term(token: string): Expression {
    if (token === "(") {
      const inner = alternatives();
      return tokens[at++] === ")" ? inner : fail("a bracket is not closed");
    }
    if (token === ".") return characters([], true);
    if (token.startsWith('"')) return literal(token.slice(1, -1).replace(CHARACTERS, unescaped));
    if (token.startsWith("[")) return characterClass(token.slice(1, -1));
    used.add(token);
    return { kind: "rule", resolve: () => rules.get(token) as Expression };
  }

  while (at < tokens.length) {
    const [, name] = /^(\S+?)\s*::=$/.exec(tokens[at++] ?? "") ?? [];
    rules.set(name ?? fail(`a rule cannot start with ${tokens[at - 1]}`), alternatives());
  }
  for (const name of used) if (!rules.has(name)) fail(`it has no rule ${name}`);
  return rules.get("root") as Expression;
}

function bounds(token: string): Range | undefined {
  const [, least, comma, most] = /^\{(\d+)(,?)(\d*)\}$/.exec(token) ?? [];
  if (least) return [Number(least), comma ? Number(most || Infinity) : Number(least)];
}

function characterClass(body: string): Expression {
  const codePoint = (written: string) => unescaped(written).codePointAt(0) ?? 0;
  const negated = body.startsWith("^");
  const ranges = [...body.slice(Number(negated)).matchAll(RANGES)].map(
    ([, low = "", high = low]): Range => [codePoint(low), codePoint(high)],
  );
  return characters(ranges, negated);
}

function unescaped(written: string): string {
  if (!written.startsWith("\\")) return written;
  if (/^\\[xuU]./.test(written)) return String.fromCodePoint(Number.parseInt(written.slice(2), 16));
  return ESCAPES[written.slice(1)] ?? written.slice(1);
}

function fail(problem: string): never {
  throw new Error(`The grammar is not valid: ${problem}.`);
}
