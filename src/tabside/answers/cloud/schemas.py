"""A JSON Schema in the forms that endpoints accept."""

from typing import Any

Json = dict[str, Any]
# Strict mode refuses these. The browser validates the reply against the whole schema.
_LIMITS = {
    *("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"),
    *("minLength", "maxLength", "minItems", "maxItems", "uniqueItems"),
}


def response_format(schema: Json, strict: bool) -> Json:
    body = {"schema": _without_limits(schema), "strict": True} if strict else {"schema": schema}
    return {"type": "json_schema", "json_schema": {"name": "reply", **body}}


def _without_limits(schema: Any) -> Any:
    if isinstance(schema, list):
        return [*map(_without_limits, schema)]
    if not isinstance(schema, dict):
        return schema
    kept = {key: value for key, value in schema.items() if key not in _LIMITS}
    kept |= {key: _without_limits(kept[key]) for key in ("items", "anyOf") if key in kept}
    if isinstance(properties := kept.get("properties"), dict):
        kept["properties"] = {name: _without_limits(each) for name, each in properties.items()}
    return kept
