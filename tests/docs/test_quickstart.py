"""Follows the quickstart on its own example page, then sends the manual's HTTP requests."""

import argparse
import json
import os
import re
import subprocess
import sys
import time
from urllib.parse import urlsplit

import httpx
import pytest
from conftest import write_pages
from docs.manual import blocks, shell_commands, table_rows
from typer.testing import CliRunner

from tabside.cli.main import app

QUICKSTART, API = "docs/quickstart.md", "docs/reference/http-api.md"
TITLED = {block.title: block.text for block in blocks(QUICKSTART)}
INDEX, ASK, SERVE = (each for b in blocks(QUICKSTART) for each in shell_commands(b, "tabside"))
CURL = argparse.ArgumentParser()
CURL.add_argument("url")
CURL.add_argument("--json", type=json.loads)
CURL.add_argument("-X", dest="method")
CURL.add_argument("-H", dest="headers", action="append", default=[])


def tabside(folder, arguments):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        result = CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("quickstart")
    write_pages(folder, {"site/visit.md": TITLED["site/visit.md"]})
    tabside(folder, INDEX)
    return folder


@pytest.fixture(scope="module")
def server(folder):
    command = [sys.executable, "-m", "tabside", *SERVE]
    options = {"cwd": folder, "env": os.environ | {"TABSIDE_PORT": "0"}, "text": True}
    with subprocess.Popen(command, stdout=subprocess.PIPE, **options) as process:
        try:
            url = re.search(r"http://\S+", process.stdout.readline())[0]
            with httpx.Client(base_url=url, timeout=60) as client:
                deadline = time.monotonic() + 60
                while not client.get("/healthz").is_success:
                    assert time.monotonic() < deadline
                    time.sleep(0.1)
                yield client
        finally:
            process.kill()


def local(url):
    """Only the path and query are kept, so that every request goes to the test's own server."""
    return urlsplit(url)._replace(scheme="", netloc="").geturl()


def curl(server, arguments, token=""):
    request = CURL.parse_args(arguments)
    method = request.method or ("POST" if request.json else "GET")
    headers = dict(each.replace("TOKEN", token).split(": ") for each in request.headers)
    return server.request(method, local(request.url), json=request.json, headers=headers)


def shortened(actual, shown):
    """The reply without what the manual's example leaves out: other fields, and text after "…"."""
    if isinstance(shown, dict):
        return {name: shortened(actual[name], value) for name, value in shown.items()}
    if isinstance(shown, list):
        return [shortened(*pair) for pair in zip(actual, shown, strict=True)]
    if isinstance(shown, str) and shown.endswith("…"):
        return actual[: len(shown) - 1] + "…"
    return actual


def test_ask_prints_what_the_quickstart_shows(folder):
    assert tabside(folder, ASK).startswith(TITLED["output"])


def test_the_server_has_the_button_and_every_script_tags_widget(server):
    assert "Ask a question" in server.get("/").text
    tags = [
        block.text for block in blocks() if block.language == "html" and "<script" in block.text
    ]
    assert tags
    for tag in tags:
        script = server.get(local(re.search(r'src="(.+?)"', tag)[1]))
        assert "javascript" in script.raise_for_status().headers["content-type"]


@pytest.mark.parametrize(
    "arguments",
    [each for block in blocks() for each in shell_commands(block, "curl")],
    ids=" ".join,
)
def test_a_request_succeeds(arguments, server, folder):
    token = tabside(folder, ["sites", "webhook"]).strip()
    assert curl(server, arguments, token).is_success


def test_replies_are_as_the_reference_shows_and_describes(server):
    requests = [each for block in blocks(API) for each in shell_commands(block, "curl")]
    examples = [json.loads(block.text) for block in blocks(API) if block.title == "reply"]
    replies = [curl(server, arguments).json() for arguments in requests]
    assert len(replies) == 2
    assert [shortened(*pair) for pair in zip(replies, examples, strict=True)] == examples

    def described(heading):
        return set(re.findall(r"`(\w+)`", " ".join(row[0] for row in table_rows(API, heading))))

    schemas = server.get("/openapi.json").json()["components"]["schemas"]
    accepted = {*schemas["AskRequest"]["properties"], *schemas["SearchRequest"]["properties"]}
    assert {"question"} < described("Request field") <= accepted
    assert {"status"} < described("Reply field") <= {*replies[0], *replies[1]}


def test_the_guides_evaluation_passes_on_the_quickstarts_site(folder):
    guide = blocks("docs/guides/measure-accuracy.md")
    write_pages(folder, {block.title: block.text for block in guide if block.title})
    first, *_ = (each for block in guide for each in shell_commands(block, "tabside"))
    assert "--fail-under" in first
    assert "Right" in tabside(folder, first)
    assert (folder / "failures.html").is_file()
