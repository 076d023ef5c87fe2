"""A tool, from a typed Python function or from its entry in an MCP listing."""

import inspect
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, cast

from pydantic import Field, PydanticUserError, TypeAdapter

from tabside.actions.schema import REF, Schema, close_schema
from tabside.errors import TabsideError

Ref = Annotated[str, Field(max_length=200, json_schema_extra={REF: True})]
"""An argument that refers to an object in the app's snapshot. The handler gets its id."""

# The calls that the model writes when there is nothing to do, or no tool fits.
RESERVED = ("nothing", "cannot")
_NAME = re.compile(r"[\w.-]{1,64}")


@dataclass(frozen=True, slots=True)
class Tool:
    name: str
    description: str
    schema: Schema
    confirm: bool = False
    common: bool = True
    creates: bool = False
    read_only: bool = False

    def __post_init__(self) -> None:
        if self.name in RESERVED:
            raise TabsideError(f"A tool cannot be named {self.name}: the model has that word")
        for name in (self.name, *self.schema["properties"]):
            if not _NAME.fullmatch(name):
                raise TabsideError(f"{name!r} is no name: use letters, digits, _, . and -")


def tool(
    *, confirm: bool = False, common: bool = True, creates: bool = False, read_only: bool = False
) -> Callable[[Callable[..., Any]], Tool]:
    """Declares a tool by a function's name, docstring and typed arguments. It is never called.

    `confirm` asks the user first. Without `common` it is only in the full set. `creates` says
    that it adds a thing, which the rest of the same command may refer to.
    """

    def declare(function: Callable[..., Any]) -> Tool:
        name = function.__name__
        for argument in inspect.signature(function).parameters.values():
            named = argument.kind in (argument.POSITIONAL_OR_KEYWORD, argument.KEYWORD_ONLY)
            if argument.annotation is argument.empty or not named:
                raise TabsideError(f"{name}: the argument {argument.name} needs a name and a type")
        try:
            schema = TypeAdapter(cast(Any, function)).json_schema()
        except PydanticUserError:
            raise TabsideError(f"{name} has an argument whose type is not JSON") from None
        description = " ".join((function.__doc__ or "").split())
        return Tool(
            name, description, close_schema(schema, name), confirm, common, creates, read_only
        )

    return declare


def from_mcp(entry: Any) -> Tool:
    """Reads one entry of an MCP listing. It accepts `parameters` in place of `inputSchema`."""
    if not isinstance(entry, dict) or not isinstance(name := entry.get("name"), str):
        raise TabsideError('Each tool must be an object with a "name"')
    schema = close_schema(
        entry.get("inputSchema", entry.get("parameters", {"type": "object"})), name
    )
    if schema.get("type") != "object":
        raise TabsideError(f"The inputSchema of {name} must have the type object")
    hints = entry.get("annotations") or {}
    read_only = hints.get("readOnlyHint") is True
    return Tool(
        name,
        " ".join((entry.get("description") or "").split()),
        schema,
        # As MCP specifies, a tool that writes is destructive unless it says otherwise.
        confirm=not read_only and hints.get("destructiveHint") is not False,
        read_only=read_only,
    )
