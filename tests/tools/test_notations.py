"""The three notations of a call, through the browser's own code and the real XGrammar."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import validate
from tools.test_grammar import SCHEMAS, STEADY, as_regex, calls_in, objects

from tabside import Vocabulary
from tabside.studio.examples import EXAMPLES
from tabside.studio.vocabulary import STUDIO

MODULES = Path(__file__).parents[2] / "web/node_modules"


@pytest.fixture(scope="module")
def browser_code(tmp_path_factory):
    script = tmp_path_factory.mktemp("notations") / "script.cjs"
    source = Path(__file__).with_name("notations.js")
    options = ["--bundle", "--platform=node", "--log-level=error", f"--outfile={script}"]
    # It is published as CommonJS under a name that says otherwise.
    copy = shutil.copy(MODULES / "@mlc-ai/web-xgrammar/lib/index.js", script.with_name("x.cjs"))
    options.append(f"--alias:@mlc-ai/web-xgrammar={copy}")
    subprocess.run([MODULES / ".bin/esbuild", source, *options], check=True)

    def run(texts, follows="grammar", vocabulary=STUDIO):
        manifest = vocabulary.manifest() | {"examples": [{}]}
        request = json.dumps({"vocabulary": manifest, "follows": follows, "texts": texts})
        return json.loads(subprocess.check_output(["node", script], input=request, text=True))

    return run


def terse_calls(tool):
    rules = {**STUDIO.manifest()["rules"], "root": tool["terse"], "ref": r'"\"it\""'}
    grammar = "\n".join(f"{name} ::= {body}" for name, body in rules.items())
    return st.from_regex(as_regex(grammar), fullmatch=True)


def test_what_the_terse_grammar_makes_is_read_as_a_valid_call(browser_code):
    drawn = []

    @settings(STEADY, max_examples=400)
    @given(st.one_of([terse_calls(tool) for tool in STUDIO.manifest()["tools"]]))
    def draw(text):
        drawn.append(text)

    draw()
    for text, result in zip(drawn, browser_code(drawn)["results"], strict=True):
        assert result["accepted"] or not text.isascii(), text
        validate(result["calls"], STUDIO.schema(full=True))


def test_so_is_what_any_schemas_terse_grammar_makes(browser_code):
    tools, drawn = [], []

    @settings(STEADY, max_examples=150)
    @given(objects(SCHEMAS | st.just({"enum": ["top", "top left", "left"]})), st.data())
    def draw(schema, data):
        tool = {"name": "act", "inputSchema": schema}
        text = data.draw(terse_calls(Vocabulary.from_mcp([tool]).manifest()["tools"][0]))
        drawn.append(text.replace("act", name := f"act{len(tools)}", 1))
        tools.append(tool | {"name": name})

    draw()
    vocabulary = Vocabulary.from_mcp(tools)
    for result in browser_code(drawn, vocabulary=vocabulary)["results"]:
        validate(result["calls"], vocabulary.schema())


@pytest.mark.parametrize("follows", ["grammar", "schema"])
def test_an_example_means_the_same_in_each_notation(browser_code, follows):
    texts = [each.calls for each in EXAMPLES if each.calls not in ("nothing()", "cannot()")]
    written = [result["written"] for result in browser_code(texts, follows)["results"]]
    assert not set(written) & set(texts)
    reply = browser_code(written, follows)
    assert [r["calls"] for r in reply["results"]] == [list(calls_in(text)) for text in texts]
    if follows == "schema":
        validate(json.loads(written[0]), reply["schema"])


@pytest.mark.parametrize(
    ("follows", "good", "bad"),
    [
        (
            "grammar",
            ["nothing", "add star dark red top left x=800", r'set_text "the \"Sale\"" "a\nb"'],
            ["add blob", "add star x=801", 'delete "ghost"', 'add_text ""', "clear it"],
        ),
        (
            None,
            ["nothing()", 'add(shape="star", color="#AA00ff")\ndelete(item="it")'],
            ['add(shape="star", glow=1)', "add()", "launch()"],
        ),
    ],
)
def test_xgrammar_accepts_and_rejects(browser_code, follows, good, bad):
    results = browser_code(good + bad, follows)["results"]
    assert [r["accepted"] for r in results] == [True] * len(good) + [False] * len(bad)
