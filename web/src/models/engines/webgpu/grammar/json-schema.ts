/** Turns a JSON Schema into the grammar of its values, written on one line. */

import { choice, type Expression, literal, repeat, sequence } from "./expression";
import { parseGbnf } from "./gbnf";

/** The keywords that shape the grammar. A caller validates the others, such as `minimum`. */
interface Schema {
  type?: string | string[];
  const?: unknown;
  enum?: unknown[];
  anyOf?: Schema[];
  oneOf?: Schema[];
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
  minItems?: number;
  maxItems?: number;
  minLength?: number;
  maxLength?: number;
}

const RULES = String.raw`
  value ::= object | array | string | number | boolean | null
  object ::= "{" (string colon value (comma string colon value)*)? "}"
  array ::= "[" (value (comma value)*)? "]"
  string ::= "\"" char* "\""
  char ::= [^"\\\x00-\x1F] | "\\" (["\\/bfnrt] | "u" [0-9a-fA-F]{4})
  number ::= integer ("." [0-9]{1,15})? ([eE] [-+]? [0-9]{1,2})?
  integer ::= "-"? ("0" | [1-9] [0-9]{0,14})
  boolean ::= "true" | "false"
  null ::= "null"
  colon ::= ":" " "?
  comma ::= "," " "?`;

const rule = (name: string) => parseGbnf(`root ::= ${name}${RULES}`);
const [CHARACTER, COLON, COMMA] = [rule("char"), rule("colon"), rule("comma")];
const NOTHING = sequence();
const json = (value: unknown) => literal(JSON.stringify(value));
const between = (open: string, inner: Expression, close: string) =>
  sequence(literal(open), inner, literal(close));

export function fromJsonSchema(schema: Schema | boolean): Expression {
  if (typeof schema === "boolean") return schema ? rule("value") : choice();
  const unknown = ["$ref", "allOf"].find((keyword) => keyword in schema);
  if (unknown) throw new Error(`The schema uses ${unknown}, which this engine cannot follow.`);
  const { type = schema.properties ? "object" : "value", anyOf = schema.oneOf } = schema;
  if ("const" in schema) return json(schema.const);
  if (schema.enum) return choice(...schema.enum.map(json));
  if (anyOf) return choice(...anyOf.map(fromJsonSchema));
  if (Array.isArray(type))
    return choice(...type.map((type) => fromJsonSchema({ ...schema, type })));
  if (type === "object" && schema.properties) return between("{", members(schema), "}");
  if (type === "array") return between("[", items(schema), "]");
  if (type !== "string") return rule(type);
  return between('"', repeat(CHARACTER, schema.minLength ?? 0, schema.maxLength ?? Infinity), '"');
}

/** The properties in the schema's order, with those that are not required left out at will. */
function members({ properties = {}, required = [] }: Schema): Expression {
  // Built from the end: the rest if it opens the object, and the rest if a member came before.
  let [opening, following] = [NOTHING, NOTHING];
  for (const [name, schema] of Object.entries(properties).reverse()) {
    const member = sequence(json(name), COLON, fromJsonSchema(schema), following);
    const optional = !required.includes(name);
    opening = optional ? choice(member, opening) : member;
    following = choice(sequence(COMMA, member), ...(optional ? [following] : []));
  }
  return opening;
}

function items({ items = {}, minItems = 0, maxItems = Infinity }: Schema): Expression {
  const item = fromJsonSchema(items);
  const rest = repeat(sequence(COMMA, item), Math.max(minItems - 1, 0), maxItems - 1);
  return repeat(sequence(item, rest), Math.min(minItems, 1), Math.min(maxItems, 1));
}
