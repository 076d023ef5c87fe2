"""Whatever a grammar can produce must be a valid call."""

import ast
import json
import re
from functools import cache

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from jsonschema import validate

from tabside import Vocabulary
from tabside.studio.examples import EXAMPLES
from tabside.studio.tools import STUDIO

SEEDED = settings(deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|\[(?:[^\]\\]|\\.)*\]|\{[\d,]+\}|[()|?]|[a-z]+')


def as_regex(grammar, rule="root"):
    """The grammars have no recursion, so each is also a regular expression."""
    rules = dict(line.split(" ::= ", 1) for line in grammar.splitlines())

    def translate(token):
        if token.startswith('"'):
            return f"(?:{re.escape(json.loads(token))})"
        if token.isalpha():
            return f"(?:{''.join(map(translate, TOKEN.findall(rules[token])))})"
        return "(?:" if token == "(" else token

    return re.compile(translate(rule))


def calls_in(text):
    for line in text.split("\n"):
        # Python reads a call as the browser does, down to the last of a repeated argument winning.
        call = ast.parse(line, mode="eval").body
        source = line.encode()
        arguments = {
            each.arg: json.loads(source[each.value.col_offset : each.value.end_col_offset])
            for each in call.keywords
        }
        if call.func.id not in ("nothing", "cannot"):
            yield {"name": call.func.id, "arguments": arguments}


@cache
def alone(name):
    return Vocabulary.from_mcp([each for each in STUDIO.mcp_listing() if each["name"] == name])


@pytest.mark.parametrize("name", [each["name"] for each in STUDIO.mcp_listing()])
@settings(SEEDED, max_examples=8)
@given(st.data())
def test_studios_grammar_makes_only_valid_calls(name, data):
    grammar = alone(name).grammar(full=True)
    text = data.draw(st.from_regex(as_regex(grammar, "call"), fullmatch=True))
    assert as_regex(grammar).fullmatch(text)
    [call] = calls_in(text)
    assert call["name"] == name
    validate([call], STUDIO.schema(full=True))


def bounded(kind):
    bounds = st.lists(st.integers(-1200, 1200), min_size=2, max_size=2).map(sorted)
    keys = st.sets(st.sampled_from(["minimum", "maximum"]))
    return st.builds(
        lambda pair, kept: {"type": kind} | {key: pair[key == "maximum"] for key in kept},
        bounds,
        keys,
    )


def objects(values):
    def build(properties, count):
        return {"type": "object", "properties": properties, "required": [*properties][:count]}

    names = st.sampled_from(["a", "b_c", "größe"])
    return st.builds(build, st.dictionaries(names, values, max_size=3), st.integers(0, 3))


SCHEMAS = st.recursive(
    bounded("integer")
    | bounded("number")
    | st.sampled_from(
        [
            {"type": "boolean"},
            {"type": "string"},
            {"type": ["string", "integer", "null"]},
            {"type": "integer", "exclusiveMinimum": 0, "exclusiveMaximum": 10},
            {"type": "string", "minLength": 2, "maxLength": 4},
            {"type": "string", "pattern": "^[A-Z]{2}-[0-9]{3}$"},
            {"enum": ['say "hi"', "back\\slash", "ünï", 3]},
        ]
    ),
    lambda inner: (
        objects(inner)
        | inner.map(lambda items: {"type": "array", "items": items, "minItems": 1, "maxItems": 3})
    ),
    max_leaves=5,
)


@settings(SEEDED, max_examples=40)
@given(objects(SCHEMAS), st.data())
def test_any_schemas_grammar_makes_only_valid_calls(schema, data):
    vocabulary = Vocabulary.from_mcp([{"name": "act", "inputSchema": schema}])
    texts = st.from_regex(as_regex(vocabulary.grammar(), "call"), fullmatch=True)
    [call] = calls_in(data.draw(texts))
    validate([call], vocabulary.schema())


@pytest.mark.parametrize(("low", "high"), [(0, 800), (-360, 360), (7, 7), (-15, -3), (19, 1201)])
def test_a_range_admits_every_number_in_it_and_no_other(low, high):
    number = {"type": "integer", "minimum": low, "maximum": high}
    schema = {"type": "object", "properties": {"n": number}}
    grammar = as_regex(Vocabulary.from_mcp([{"name": "go", "inputSchema": schema}]).grammar())
    admitted = [n for n in range(-1500, 1500) if grammar.fullmatch(f"go(n={n})")]
    assert admitted == list(range(low, high + 1))


def test_studios_examples_follow_its_grammar():
    grammar = as_regex(STUDIO.grammar())
    assert [each.calls for each in EXAMPLES if not grammar.fullmatch(each.calls)] == []


def test_the_free_form_path_is_in_the_full_set_alone():
    call = 'add_path(path="M0 0L100 100")'
    assert not as_regex(STUDIO.grammar()).fullmatch(call)
    assert as_regex(STUDIO.grammar(full=True)).fullmatch(call)
