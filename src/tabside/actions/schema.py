"""Brings a JSON Schema into the closed subset that a grammar can guarantee."""

from itertools import chain
from typing import Any

from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

from tabside.errors import TabsideError

Schema = dict[str, Any]

REF = "x-ref"
_ALIASES = {"dict": "object", "float": "number", "tuple": "array", "int": "integer", "any": None}
_LIMITS = {
    "string": ("minLength", "maxLength", "pattern"),
    "integer": ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"),
    "array": ("minItems", "maxItems", "uniqueItems"),
    "boolean": (),
    "null": (),
    "object": (),
}
_LIMITS["number"] = _LIMITS["integer"]
_ANNOTATIONS = ("description", "default", REF)
_MAX_DEPTH = 12
_META = Draft202012Validator(Draft202012Validator.META_SCHEMA)
_CHECKED_KEYWORDS = {"$ref", "description", "enum", "required", *chain(*_LIMITS.values())}


def close_schema(schema: Any, where: str) -> Schema:
    """Inlines references, and forbids any property that an object does not declare."""
    if not isinstance(schema, dict):
        raise TabsideError(f"The schema of {where} must be an object")
    return _close(schema, schema.get("definitions", {}) | schema.get("$defs", {}), where, 0)


def _close(schema: Any, definitions: Schema, where: str, depth: int) -> Schema:
    if not isinstance(schema, dict):
        raise TabsideError(f"{where} must be a JSON Schema object")
    if depth > _MAX_DEPTH:
        raise TabsideError(f"{where} refers to itself, or is nested too deeply")
    if unknown := {"allOf", "not", "if", "prefixItems", "patternProperties"} & schema.keys():
        raise TabsideError(f"{where} uses {min(unknown)}, which tools cannot")

    # Check only this level. Nested schemas are checked by recursion, and `type` may be an alias.
    own = {key: value for key, value in schema.items() if key in _CHECKED_KEYWORDS}
    if not isinstance(schema.get("properties", {}), dict):
        own["properties"] = schema["properties"]
    if problem := best_match(_META.iter_errors(own)):
        raise TabsideError(f"{where} is not a valid JSON Schema: {problem.message}")

    def close(part: Any, name: str = "") -> Schema:
        return _close(part, definitions, f"{where}.{name}" if name else where, depth + 1)

    notes = {key: schema[key] for key in _ANNOTATIONS if schema.get(key) is not None}
    if "$ref" in schema:
        if (name := schema["$ref"].rpartition("/")[2]) not in definitions:
            raise TabsideError(f"{where} refers to {schema['$ref']}, which is not defined")
        return close(definitions[name]) | notes
    options = schema.get("anyOf") or schema.get("oneOf")
    if isinstance(schema.get("type"), list):
        options = [schema | {"type": kind} for kind in schema["type"]]
    if options:
        # An argument that may be null is simply left out.
        parts = [part for part in map(close, options) if part.get("type") != "null"]
        return (parts[0] if len(parts) == 1 else {"anyOf": parts or [{"type": "null"}]}) | notes
    kind = _ALIASES.get(schema.get("type", "any"), schema.get("type"))
    if kind != "array" and (values := schema.get("enum") or _constant(schema)):
        return ({"type": kind} if kind else {}) | {"enum": values} | notes
    if kind is None:
        return {"anyOf": [{"type": each} for each in ("string", "number", "boolean")]} | notes
    if kind not in _LIMITS:
        raise TabsideError(f"{where} has the unknown type {kind!r}")

    result = {"type": kind} | {key: schema[key] for key in _LIMITS[kind] if key in schema} | notes
    if kind == "array":
        result["items"] = close(schema.get("items", {}))
    elif kind == "object":
        properties = {
            name: close(part, name) for name, part in schema.get("properties", {}).items()
        }
        if missing := set(schema.get("required", [])) - properties.keys():
            raise TabsideError(f"{where} requires {min(missing)}, but does not declare it")
        required = [name for name in properties if name in schema.get("required", [])]
        result |= {"properties": properties, "required": required, "additionalProperties": False}
    return result


def _constant(schema: Schema) -> list[Any]:
    return [schema["const"]] if "const" in schema else []
