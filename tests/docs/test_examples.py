"""The manual's Python runs, and the product's own readers accept its data files."""

import json
import runpy
import subprocess
from pathlib import Path

import pytest
from conftest import write_pages
from docs.manual import ROOT, blocks, find_command

from tabside import Vocabulary
from tabside.actions.declare import Tool
from tabside.answers.card_files import read_cards
from tabside.cli.tools import load_vocabulary
from tabside.evals.cases import read_cases
from tabside.evals.commands.cases import read_commands
from tabside.models import catalogue
from tabside.tuning.actions.phrasings import read_phrasings
from tabside.tuning.actions.recipe import Recipe
from tabside.tuning.judge.rows import read_sites
from tabside.tuning.verifier.rows import read_topics

TODO = ROOT / "examples/todo"
READERS = {}


def reads(*titles):
    """Registers the check for the code blocks with these titles."""
    return lambda check: READERS.update(dict.fromkeys(titles, check))


def todo_vocabulary():
    return load_vocabulary(str(TODO / "tools.py"))


@reads("cards.csv")
def cards(file):
    found = [card for _, card in read_cards(file.name, file.read_bytes(), {})]
    assert [(card.lang, card.published) for card in found] == [("en", True), ("es", False)]


@reads("questions.csv", "questions.jsonl")
def questions(file):
    cases = read_cases(file)
    assert {"answerable", "uncovered"} <= {case.kind for case in cases}
    assert all(case.answers for case in cases if case.kind == "answerable")


@reads("commands.jsonl")
def commands(file):
    on_scene, with_tools = read_commands(file)
    assert on_scene.expect.created
    assert with_tools.faults({"calls": [{"name": "alarm", "arguments": {"hour": 7}}]}) == []


@reads("phrasings.toml")
def phrasings(file):
    schemas = {tool["name"]: tool["inputSchema"] for tool in todo_vocabulary().mcp_listing()}
    [english] = read_phrasings([file], schemas)
    assert [line.alone for line in english.commands["finish"]] == [False, False, False, True]


@reads("reviewed.jsonl")
def reviewed_reports(file):
    [report] = Recipe(todo_vocabulary(), [], TODO / "tasks.js", None, file, 1, 0).read_reports()
    assert report.calls
    assert report.scene


@reads("invented/en-ferry.txt")
def judge_rows(file):
    [site] = read_sites(file.parents[1])
    answered, follow_up, uncovered = site.rows
    assert follow_up.parent == answered
    assert all(row.phrase and row.phrase in site.pages[row.page] for row in (answered, follow_up))
    assert (uncovered.lang, uncovered.phrase) == ("de", "")


@reads("en-ferry.txt")
def verifier_rows(file):
    [topic] = read_topics(file.parent)
    assert [claim.support for claim in topic.items[0].answers[0]] == [(1,), None]


@reads("config_sentence_transformers.json")
def embedder_prefixes(file):
    others = dict.fromkeys(("tokenizer.json", "tokenizer_config.json", "model.safetensors"), "{}")
    write_pages(file.parent, others | {"config.json": '{"model_type": "bert"}'})
    profile, e5 = catalogue.embedder(str(file.parent)), catalogue.embedder("e5-small-en")
    assert (profile.query_prefix, profile.passage_prefix) == (e5.query_prefix, e5.passage_prefix)


@reads("scene.json")
def scene(file):
    script = """
        import { readScene } from "./src/studio/scene/file";
        console.log(JSON.stringify(readScene(process.env.SCENE)));"""
    esbuild = [ROOT / "web/node_modules/.bin/esbuild", "--bundle", "--log-level=error"]
    program = subprocess.check_output(esbuild, input=script, cwd=ROOT / "web", text=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SCENE", file.read_text("utf-8"))
        read = json.loads(subprocess.check_output(["node"], input=program, text=True))
    [written] = json.loads(file.read_bytes())["items"]
    assert read["items"][0].items() >= written.items()


@reads("claude_desktop_config.json")
def mcp_client_settings(file):
    server = json.loads(file.read_bytes())["mcpServers"]["tabside"]
    command, rest = find_command(server["args"])
    assert Path(command.make_context("mcp", rest).params["data"]).is_absolute()


DATA = [
    block
    for block in blocks()
    # test_quickstart.py compares the replies with a server's.
    if block.title != "reply"
    and (block.language in ("json", "jsonl", "csv", "toml") or block.title in READERS)
]


@pytest.mark.parametrize("block", DATA, ids=str)
def test_a_data_file_is_read(block, tmp_path):
    assert block.title in READERS, "Give the block a title, and its reader a check in this file"
    write_pages(tmp_path, {block.title: block.text})
    READERS[block.title](tmp_path / block.title)


def test_every_reader_has_an_example():
    assert {block.title for block in DATA} == set(READERS)


@pytest.mark.parametrize("page", sorted({b.page for b in blocks() if b.language == "python"}))
def test_a_pages_python_runs_and_declares_tools(page, tmp_path, monkeypatch):
    monkeypatch.chdir(write_pages(tmp_path, {"docs/a.md": "# Hours\n\nWe are open from 9 to 5."}))
    file = tmp_path / "example.py"
    file.write_text("\n".join(b.text for b in blocks(page) if b.language == "python"), "utf-8")
    tools = [value for value in runpy.run_path(str(file)).values() if isinstance(value, Tool)]
    assert all(tool.name in Vocabulary(tools).grammar() for tool in tools)
