"""The grammar of a call, in the EBNF dialect of llama.cpp: `name(argument="value", other=2)`.

A call in this form takes about half the tokens of its JSON.
"""

import json
import re
from collections.abc import Callable

from tabside.actions.schema import REF, Schema

# The browser replaces `ref` with the names of the things that exist at that moment.
SHARED_RULES = {
    "char": r'[^"\\\x00-\x1F] | "\\" ["\\n]',
    "string": r'"\"" char{0,200} "\""',
    "integer": '"-"? ("0" | [1-9] [0-9]{0,14})',
    "number": 'integer ("." [0-9]{1,15})? ("e" "-"? [0-9]{1,2})?',
    "boolean": '"true" | "false"',
    "null": '"null"',
    "ref": "string",
}
_MAX_NUMBER = 10**15 - 1
_MAX_ITEMS = 20
_MAX_CHARACTERS = 1000
# Patterns that are a run of literals and counted classes, which are already EBNF but for quotes.
_ATOM = re.compile(r"(\[[\w .,+-]+\](?:\{\d+(?:,\d+)?\})?)|([\w #:/-])")
_BARE_WORDS = re.compile(r"(?!true$|false$|null$)[^\W\d][\w-]*( [^\W\d][\w-]*)*")


def literal(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def call_rule(name: str, schema: Schema) -> str:
    return f'{literal(name + "(")} {_members(schema, lambda key: key + "=")} ")"'


def bare_keys(schema: Schema) -> list[str]:
    """The arguments whose choices need no name and no quotes, since they cannot be mistaken."""
    words = {key: _choices(part) for key, part in schema["properties"].items()}
    # Compare first words, or "top" followed by "left" could be read as "top left".
    first_words = {
        key: {str(each).split(" ")[0] for each in choices} for key, choices in words.items()
    }
    used = {
        key: {w for each in choices for w in str(each).split(" ")} for key, choices in words.items()
    }
    return [
        key
        for key, choices in words.items()
        if choices
        and all(isinstance(each, str) and _BARE_WORDS.fullmatch(each) for each in choices)
        and not any(first_words[key] & used[other] for other in words if other != key)
    ]


def terse_rule(name: str, schema: Schema) -> str:
    """The rule for a call such as `move "line" down pixels=40`, which takes fewer tokens still."""
    bare, required = bare_keys(schema), schema["required"]

    def argument(key: str) -> str:
        part, label = schema["properties"][key], literal(" " if key in required else f" {key}=")
        if key not in bare:
            return f"{label} {_value(part)}"
        # An optional argument may also be written with its name.
        others = [e for e in part.get("anyOf", [part]) if "enum" not in e or key not in required]
        words = [literal(f" {each}") for each in _choices(part)]
        return _either(words + [f"{label} {_value(each)}" for each in others])

    optional = [argument(key) for key in schema["properties"] if key not in required]
    more = [f"{_either(optional)}{{0,{len(optional)}}}"] if optional else []
    return " ".join([literal(name), *map(argument, required), *more])


def _choices(schema: Schema) -> list[object]:
    return [each for part in schema.get("anyOf", [schema]) for each in part.get("enum", ())]


def _members(schema: Schema, opening: Callable[[str], str]) -> str:
    """The required members in order, then optional ones in any order."""
    members = {
        key: f"{literal(opening(key))} {_value(part)}" for key, part in schema["properties"].items()
    }
    required = ' ", " '.join(members.pop(key) for key in schema["required"])
    if not members:
        return required
    optional = f"({' | '.join(members.values())})"
    if required:
        return f'{required} (", " {optional}){{0,{len(members)}}}'
    more = f' (", " {optional}){{0,{len(members) - 1}}}' if len(members) > 1 else ""
    return f"({optional}{more})?"


def _value(schema: Schema) -> str:
    if "enum" in schema:
        return _either([literal(json.dumps(each, ensure_ascii=False)) for each in schema["enum"]])
    if "anyOf" in schema:
        return _either([_value(part) for part in schema["anyOf"]])
    match schema["type"]:
        case "string":
            return "ref" if schema.get(REF) else _string(schema)
        case "integer" | "number":
            return _number(schema)
        case "array":
            return _array(schema)
        case "object":
            return f'"{{" {_members(schema, lambda key: literal(key) + ": ")} "}}"'
        case other:
            return str(other)


def _either(options: list[str]) -> str:
    return f"({' | '.join(options)})"


def _string(schema: Schema) -> str:
    pattern = schema.get("pattern", "")
    if re.fullmatch(rf"\^(?:{_ATOM.pattern})+\$", pattern):
        atoms = [run or literal(sign) for run, sign in _ATOM.findall(pattern[1:-1])]
        return rf'"\"" {" ".join(atoms)} "\""'
    if not {"minLength", "maxLength"} & schema.keys():
        return "string"
    least = schema.get("minLength", 0)
    most = max(least, min(schema.get("maxLength", 200), _MAX_CHARACTERS))
    return rf'"\"" char{{{least},{most}}} "\""'


def _array(schema: Schema) -> str:
    item, least = _value(schema["items"]), int(schema.get("minItems", 0))
    most = schema.get("maxItems", max(least, _MAX_ITEMS))
    items = f'{item} (", " {item}){{{max(least - 1, 0)},{most - 1}}}' if most > 1 else item
    return f'"[" {items if least else f"({items})?" if most else ""} "]"'


def _number(schema: Schema) -> str:
    """Integer bounds become digit patterns. Other bounds are left to validation."""
    is_integer = schema["type"] == "integer"
    low = schema.get(
        "minimum", schema.get("exclusiveMinimum", -_MAX_NUMBER - is_integer) + is_integer
    )
    high = schema.get(
        "maximum", schema.get("exclusiveMaximum", _MAX_NUMBER + is_integer) - is_integer
    )
    if (low, high) == (-_MAX_NUMBER, _MAX_NUMBER) or low % 1 or high % 1 or low > high:
        return str(schema["type"])
    low, high = int(max(low, -_MAX_NUMBER)), int(min(high, _MAX_NUMBER))
    options = _digits(max(low, 0), high) + [f'"-" {n}' for n in _digits(max(1, -high), -low)]
    if not is_integer:
        below = [f'"-" {n}' for n in _digits(max(0, -high), -low - 1)]
        stems = _digits(max(low, 0), high - 1) + below
        options += [f'{_either(stems)} "." [0-9]{{1,6}}'] * bool(stems)
    return _either(options)


def _digits(low: int, high: int) -> list[str]:
    """Alternatives that together spell every number from `low` to `high`."""
    options = []
    while low <= high:
        free = 0
        while low and low % 10 ** (free + 1) == 0 and low + 10 ** (free + 1) - 1 <= high:
            free += 1
        stem, first = divmod(low // 10**free, 10)
        last = min(9, first + (high + 1 - low) // 10**free - 1)
        parts = [literal(str(stem))] * bool(stem) + [f"[{first}-{last}]"] + ["[0-9]"] * free
        options.append(" ".join(parts))
        low += (last - first + 1) * 10**free
    return options
