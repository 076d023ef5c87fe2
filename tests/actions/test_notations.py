"""The three notations of a call, through the browser's own code and the real XGrammar."""

import json
import re
import shutil
import subprocess
from pathlib import Path
from random import Random

import pytest
from actions.test_grammar import SCHEMAS, SEEDED, TOKEN, calls_in, objects
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator, validate

from tabside import Vocabulary
from tabside.studio.examples import EXAMPLES
from tabside.studio.tools import STUDIO

MODULES = Path(__file__).parents[2] / "web/node_modules"
STUDIO_RULES = STUDIO.manifest()["rules"]


@pytest.fixture(scope="module")
def browser_code(tmp_path_factory):
    script = tmp_path_factory.mktemp("notations") / "script.cjs"
    source = Path(__file__).with_name("notations.js")
    options = ["--bundle", "--platform=node", "--log-level=error", f"--outfile={script}"]
    # It is published as CommonJS under a name that says otherwise.
    copy = shutil.copy(MODULES / "@mlc-ai/web-xgrammar/lib/index.js", script.with_name("x.cjs"))
    options.append(f"--alias:@mlc-ai/web-xgrammar={copy}")
    subprocess.run([MODULES / ".bin/esbuild", source, *options], check=True)

    def run(texts, follows="grammar", vocabulary=STUDIO, judge=False):
        manifest = vocabulary.manifest() | {"examples": [{}]}
        request = json.dumps(
            {"vocabulary": manifest, "follows": follows, "texts": texts, "judge": judge}
        )
        return json.loads(subprocess.check_output(["node", script], input=request, text=True))

    return run


def terse_call(tool, random):
    """A random walk through the tool's grammar."""
    rules = STUDIO_RULES | {"ref": r'"\"it\""'}

    def choice(tokens):
        options = [[]]
        while tokens and (token := tokens.pop(0)) != ")":
            if token == "|":
                options.append([])
            elif token[0] in "?{":
                bounds = [int(n) for n in re.findall(r"\d+", token)] or [0, 1]
                counts = range(bounds[0], min(bounds[-1], bounds[0] + 6) + 1)
                options[-1][-1] = repeated(options[-1][-1], counts)
            else:
                options[-1].append(choice(tokens) if token == "(" else atom(token))
        return lambda: "".join(part() for part in random.choice(options))

    def repeated(part, counts):
        return lambda: "".join(part() for _ in range(random.choice(counts)))

    def atom(token):
        if token[0] == '"':
            return lambda: json.loads(token)
        if token[0] == "[":
            return lambda: random.choice(re.findall(token, 'aFZn0123456789 =]é"\\'))
        return choice(TOKEN.findall(rules[token]))

    return choice(TOKEN.findall(tool["terse"]))()


def test_what_the_terse_grammar_makes_is_read_as_a_valid_call(browser_code):
    tools = STUDIO.mcp_listing()

    @settings(SEEDED, max_examples=60)
    @given(objects(SCHEMAS | st.just({"enum": ["top", "top left", "left"]})))
    def add_tool(schema):
        tools.append({"name": f"act{len(tools)}", "inputSchema": schema})

    add_tool()
    vocabulary, random = Vocabulary.from_mcp(tools), Random(0)
    drawn = [(t, terse_call(t, random)) for t in vocabulary.manifest()["tools"] for _ in range(12)]
    results = browser_code([text for _, text in drawn], vocabulary=vocabulary)["results"]
    for (tool, text), result in zip(drawn, results, strict=True):
        [call] = result["calls"]
        assert Draft202012Validator(tool["inputSchema"]).is_valid(call["arguments"]), text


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
    results = browser_code(good + bad, follows, judge=True)["results"]
    assert [r["accepted"] for r in results] == [True] * len(good) + [False] * len(bad)
