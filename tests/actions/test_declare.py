import json
from enum import Enum
from typing import Literal

import pytest
from jsonschema import ValidationError, validate
from pydantic import BaseModel
from typer.testing import CliRunner

from tabside import Ref, TabsideError, Vocabulary, tool
from tabside.actions.declare import from_mcp
from tabside.cli.main import app


class Priority(Enum):
    LOW = "low"
    HIGH = "high"


class Address(BaseModel):
    city: str


@tool(confirm=True)
def ship(order: Ref, to: Address, priority: Priority = Priority.LOW, note: str | None = None):
    """Send an order
    on its way."""


@tool(common=False, read_only=True)
def report(period: Literal["day", "week"]):
    """Sum up the orders."""


SHOP = Vocabulary([ship, report])
CALL = {"order": "o1", "to": {"city": "Porto"}}


@pytest.mark.parametrize(
    "more", [{"gift": True}, {"to": {"city": "Porto", "zip": "1"}}, {"priority": "urgent"}]
)
def test_the_schema_is_closed(more):
    validate([{"name": "ship", "arguments": CALL}], SHOP.schema())
    with pytest.raises(ValidationError):
        validate([{"name": "ship", "arguments": CALL | more}], SHOP.schema())


def test_the_full_set_is_opt_in():
    calls = [{"name": "report", "arguments": {"period": "day"}}]
    validate(calls, SHOP.schema(full=True))
    with pytest.raises(ValidationError):
        validate(calls, SHOP.schema())


def test_the_mcp_listing_loads_as_the_same_tools():
    listing = SHOP.mcp_listing()
    assert listing[0]["description"] == "Send an order on its way."
    assert listing[0]["annotations"] == {"readOnlyHint": False, "destructiveHint": True}
    assert Vocabulary.from_mcp({"tools": listing}).mcp_listing() == listing


def test_types_are_derived():
    assert '"report": { "period": "day" | "week" };' in SHOP.typescript()
    assert '"to": { "city": string }; "priority"?: "low" | "high"' in SHOP.typescript()


def test_an_untyped_argument_is_named():
    def greet(who): ...

    with pytest.raises(TabsideError, match="greet: the argument who needs"):
        tool()(greet)


def with_argument(schema):
    return [{"name": "go", "inputSchema": {"type": "object", "properties": {"to": schema}}}]


@pytest.mark.parametrize(
    ("listing", "cause"),
    [
        ([], "at least one tool"),
        ("tools", "Expected a list"),
        ([{"name": "go"}, {"name": "go"}], "Two tools are named go"),
        ([{"name": "nothing"}], "cannot be named nothing"),
        ([{"name": 'go") | x'}], "is no name"),
        (with_argument({"type": "place"}), "go.to has the unknown type"),
        (with_argument({"$ref": "#/$defs/Place"}), "not defined"),
        (with_argument({"not": {}}), "go.to uses not"),
        (with_argument({"type": "object", "properties": ["a"]}), "go.to is not a valid"),
        (with_argument({"type": "integer", "minimum": "1"}), "go.to is not a valid"),
    ],
)
def test_a_bad_listing_names_its_fault(listing, cause):
    with pytest.raises(TabsideError, match=cause):
        Vocabulary.from_mcp(listing)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_command_reads_a_listing_as_editors_save_it(tmp_path, encoding):
    file = tmp_path / "tools.json"
    file.write_text(json.dumps(SHOP.mcp_listing()), encoding)
    printed = CliRunner().invoke(app, ["tools", str(file)], catch_exceptions=False).stdout
    assert json.loads(printed) == {"tools": SHOP.mcp_listing()}


@pytest.mark.parametrize(
    ("hints", "asks"),
    [({}, True), ({"readOnlyHint": True}, False), ({"destructiveHint": False}, False)],
)
def test_an_imported_tool_asks_first_unless_it_says_that_it_is_harmless(hints, asks):
    assert from_mcp({"name": "send", "annotations": hints}).confirm is asks
