import json
import re
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import httpx
import pytest

from tabside.cli.main import main

PAGES = {
    "hours.md": "# Hours\n\nOn Saturdays the workshop opens at [bold]9:30\x1b[2J in the morning.",
    "draft.md": "---\ndraft: true\n---\nNot yet.",
    "broken.pdf": "This is no PDF.",
}
QUESTION = "When does the workshop open on Saturdays?"


@pytest.fixture
def tabside(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0):
        monkeypatch.setattr(sys, "argv", ["tabside", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        printed = capsys.readouterr()
        assert (stop.value.code or 0) == status, printed
        return printed.err if status else printed.out

    return run


@contextmanager
def serving(*arguments, cwd):
    command = [sys.executable, "-m", "tabside", *arguments, "--port", "0", "--writer", "none"]
    with subprocess.Popen(command, cwd=cwd, stdout=subprocess.PIPE, text=True) as process:
        try:
            url = re.search(r"http://\S+", process.stdout.readline())[0]
            while httpx.get(f"{url}healthz", timeout=60).status_code != 200:
                time.sleep(0.2)
            yield url
        finally:
            process.terminate()


def test_a_group_alone_shows_its_commands(tabside):
    assert "Print the cards as CSV" in tabside("cards")


def test_index_says_what_it_did_and_why(tabside, write):
    report = tabside("index", write(PAGES))
    assert "Indexed 1 page: 1 new" in report
    assert re.search(r"Skipped 1: .*draft.*\n  draft.md", report)
    assert re.search(r"Failed 1: .*PDF.*\n  broken.pdf", report)


def test_ask_prints_the_pages_text_as_text_with_its_file(tabside, write):
    folder = write(PAGES)
    tabside("index", folder)
    printed = tabside("ask", QUESTION)
    assert "opens at [bold]9:30" in printed
    assert "\x1b" not in printed
    assert str(folder / "hours.md") in printed


def test_a_sync_remembers_how_to_read_its_source(tabside, write):
    folder = write(PAGES | {"old/hours.md": "# Old\n\nOn Saturdays we used to open at noon."})
    tabside("index", folder, "--exclude", "old/*", "--base-url", "https://shop.example/info")
    assert "1 unchanged" in tabside("index")
    [passage] = json.loads(tabside("search", "Saturdays", "--json"))["passages"]
    assert passage["url"].partition("#")[0] == "https://shop.example/info/hours"


def test_forget_removes_one_source(tabside, write, tmp_path):
    (tmp_path / "more").mkdir()
    (tmp_path / "more/hours.md").write_text("# Café\n\nThe café opens at eight on Saturdays.")
    tabside("index", write(PAGES))
    assert "also holds" in tabside("index", "more")
    assert len(json.loads(tabside("search", "Saturdays", "--json"))["passages"]) == 2
    tabside("forget", "site")
    assert len(json.loads(tabside("search", "Saturdays", "--json"))["passages"]) == 1


def test_the_owner_can_move_the_threshold_and_restore_it(tabside, write):
    tabside("index", write(PAGES))
    tabside("settings", "threshold=1", "contact=555-0100")
    assert "555-0100" in tabside("ask", QUESTION)
    tabside("settings", "threshold=")
    assert "9:30" in tabside("ask", QUESTION)


@pytest.mark.parametrize(
    ("arguments", "status", "complaint"),
    [
        (["index", "nowhere"], 1, "nowhere"),
        (["index", "ftp://shop.example"], 1, "ftp://shop.example"),
        (["index", ".", "--embedding", "e6"], 1, "Unknown embedding model 'e6'"),
        (["index", ".", "--site", "my shop"], 1, "cannot name a site"),
        (["index", ".", "--database", "redis://x"], 1, "--database takes"),
        (["index", ".", "--base-url", "shop.example"], 1, "--base-url takes"),
        (["ask", "Hi", "--data", "typo"], 1, "no index in typo"),
        (["ask", " "], 1, "question"),
        (["serve", "--port", "http"], 2, "--port"),
        (["serve", "--port", "70000"], 1, "70000 is not a port"),
        (["serve", "--port", "0", "--writer", "gpt"], 1, "Unknown writer 'gpt'"),
    ],
)
def test_a_mistake_gets_one_line(tabside, arguments, status, complaint):
    [line] = tabside(*arguments, status=status).splitlines()
    assert complaint in line


def test_a_busy_port_gets_one_line(tabside):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        [line] = tabside("serve", "--port", taken.getsockname()[1], status=1).splitlines()
    assert "already in use" in line


@pytest.mark.slow
def test_serve_indexes_behind_and_agrees_with_the_command_line(tabside, write, tmp_path):
    with serving("serve", write(PAGES), cwd=tmp_path) as url:
        reply = httpx.post(f"{url}api/v1/sites/default/ask", json={"question": QUESTION}).json()
        printed = json.loads(tabside("ask", QUESTION, "--json"))
    assert "9:30" in reply["text"]
    assert (reply.keys(), reply["sources"]) == (printed.keys(), printed["sources"])


@pytest.mark.slow
def test_the_demo_serves_the_example_with_its_widget(tmp_path):
    with serving("demo", cwd=tmp_path) as url:
        home = re.search(r'href="/(pages/[^"]+)"', httpx.get(url).text)[1]
        assert "/tabside.js" in httpx.get(url + home).text
        assert httpx.get(f"{url}tabside.js").status_code == 200
