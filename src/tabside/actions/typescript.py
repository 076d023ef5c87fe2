"""TypeScript types for a vocabulary's calls and handlers."""

import json
from collections.abc import Mapping

from tabside.actions.schema import Schema


def declarations(schemas: Mapping[str, Schema]) -> str:
    rows = "".join(f"  {json.dumps(name)}: {_type(each)};\n" for name, each in schemas.items())
    return f"export interface Tools {{\n{rows}}}\n"


def _type(schema: Schema) -> str:
    if "enum" in schema:
        return " | ".join(map(json.dumps, schema["enum"]))
    if "anyOf" in schema:
        return " | ".join(map(_type, schema["anyOf"]))
    if schema["type"] == "array":
        return f"({_type(schema['items'])})[]"
    if schema["type"] == "object":
        members = [
            f"{json.dumps(name)}{'' if name in schema['required'] else '?'}: {_type(part)}"
            for name, part in schema["properties"].items()
        ]
        return f"{{ {'; '.join(members)} }}" if members else "Record<string, never>"
    return "number" if schema["type"] == "integer" else str(schema["type"])
