"""A set of tools, and the schema, grammar, types and manifest derived from them."""

import hashlib
import json
from collections.abc import Iterable
from typing import Any, NamedTuple

from tabside.actions import grammar, typescript
from tabside.actions.declare import RESERVED, Tool, from_mcp
from tabside.actions.schema import Schema
from tabside.errors import TabsideError

MAX_CALLS = 6


class Example(NamedTuple):
    """A command and its calls as the model should write them, one a line."""

    say: str
    calls: str
    snapshot: str = ""


class Vocabulary:
    def __init__(self, tools: Iterable[Tool], examples: Iterable[Example] = ()) -> None:
        self._tools, self._examples = list(tools), list(examples)
        names = [each.name for each in self._tools]
        if not names:
            raise TabsideError("A vocabulary needs at least one tool")
        if repeated := [name for name in names if names.count(name) > 1]:
            raise TabsideError(f"Two tools are named {repeated[0]}")

    @classmethod
    def from_mcp(cls, listing: Any) -> "Vocabulary":
        """From the result of `tools/list`, or its list of tools."""
        entries = listing.get("tools") if isinstance(listing, dict) else listing
        if not isinstance(entries, list):
            raise TabsideError('Expected a list of tools, or an object that has one as "tools"')
        return cls(map(from_mcp, entries))

    def schema(self, *, full: bool = False) -> Schema:
        """The JSON Schema of a command's list of `{name, arguments}`."""
        calls = [
            {
                "type": "object",
                "properties": {"name": {"const": each.name}, "arguments": each.schema},
                "required": ["name", "arguments"],
                "additionalProperties": False,
            }
            for each in self._chosen(full)
        ]
        return {"type": "array", "items": {"anyOf": calls}, "maxItems": MAX_CALLS}

    def grammar(self, *, full: bool = False) -> str:
        calls = [grammar.call_rule(each.name, each.schema) for each in self._chosen(full)]
        rules = _rules() | {"call": " | ".join(calls)}
        return "".join(f"{name} ::= {body}\n" for name, body in rules.items())

    def typescript(self) -> str:
        return typescript.declarations({each.name: each.schema for each in self._tools})

    def mcp_listing(self) -> list[dict[str, Any]]:
        return [
            {
                "name": each.name,
                "description": each.description,
                "inputSchema": each.schema,
                "annotations": {"readOnlyHint": each.read_only, "destructiveHint": each.confirm},
            }
            for each in self._tools
        ]

    def manifest(self) -> dict[str, Any]:
        """What the browser's `Assistant` takes as its vocabulary."""
        tools = [
            listed
            | {
                "common": each.common,
                "creates": each.creates,
                "rule": grammar.call_rule(each.name, each.schema),
                "terse": grammar.terse_rule(each.name, each.schema),
                "bare": grammar.bare_keys(each.schema),
            }
            for each, listed in zip(self._tools, self.mcp_listing(), strict=True)
        ]
        examples = [example._asdict() for example in self._examples]
        return {
            "version": 1,
            "hash": self._hash(),
            "tools": tools,
            "rules": _rules(),
            "examples": examples,
        }

    def _hash(self) -> str:
        """Hashes the call syntax. A tuned model never reads descriptions, so they are left out."""
        calls = sorted(
            (grammar.terse_rule(each.name, each.schema), each.schema["required"])
            for each in self._tools
        )
        return hashlib.sha256(json.dumps(calls).encode()).hexdigest()[:16]

    def _chosen(self, full: bool) -> list[Tool]:
        return [each for each in self._tools if full or each.common]


def _rules() -> dict[str, str]:
    no_call = " | ".join(grammar.literal(f"{name}()") for name in RESERVED)
    return {"root": rf'{no_call} | call ("\n" call){{0,{MAX_CALLS - 1}}}'} | grammar.SHARED_RULES
