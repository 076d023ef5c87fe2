"""What the admin does, from the command line."""

import pytest
from admin.conftest import PAGES
from typer.testing import CliRunner

from tabside import TabsideError
from tabside.cli.main import app
from tabside.store.store import Store


@pytest.fixture
def run(tmp_path, write):
    def run(*arguments, input=None):
        words = [*map(str, arguments), "--data", str(tmp_path / "data")]
        result = CliRunner().invoke(
            app, words, input, env={"COLUMNS": "200"}, catch_exceptions=False
        )
        assert result.exit_code == 0, result.output
        return result.stdout

    run("index", write(PAGES))
    return run


def test_cards_pages_and_history(run, tmp_path):
    run("cards", "add", "Is there parking?", "There are four spaces.")
    assert "four spaces" in run("ask", "Is there parking?")
    (file := tmp_path / "cards.csv").write_text(run("cards", "export").replace("four", "five"))
    run("cards", "import", file)
    assert "five spaces" in run("ask", "Is there parking?")
    assert "importing cards" in run("history", "list")
    run("history", "restore", 2)
    assert "four spaces" in run("ask", "Is there parking?")

    run("pages", "withdraw", "bread.md")
    assert "withdrawn" in run("pages", "list", "bread")
    assert "6 euros" in run("pages", "show", "bread.md")
    (file := tmp_path / "prices.txt").write_text("A sourdough loaf costs 8 euros.")
    run("pages", "upload", file)
    run("index")
    assert "8 euros" in run("ask", "How much does a sourdough loaf cost?")
    with pytest.raises(TabsideError, match="Withdraw it instead"):
        run("pages", "remove", "hours.md")


def test_forms_accounts_and_sites(run, tmp_path):
    store = Store(tmp_path / "data")
    run("forms", "authorise", store.forms.found(store.sites.get("default"))[0].key)
    assert "Pistachio" in run("search", "order a cake")
    run("sites", "add", "blog")
    run("accounts", "add", "bo", "--site", "blog", input="a long enough password\n")
    assert store.accounts.verify("Bo", "a long enough password").site_ids == {2}
    token = run("sites", "webhook", "--site", "blog").strip()
    assert store.secrets.accepts("webhook:blog", token)
    run("sites", "remove", "blog", "--yes")
    run("sites", "add", "blog")
    assert not store.secrets.accepts("webhook:blog", token)
    assert store.accounts.get("bo").site_ids == set()


@pytest.mark.slow
def test_written_answers_go_live_after_a_real_test(run, llama_server, monkeypatch):
    values = {
        "URL": llama_server.url,
        "MODEL": "m",
        "KEY": "sesame",
        "KIND": "llama.cpp",
        "REVIEW": 0,
    }
    for name, value in values.items():
        monkeypatch.setenv(f"TABSIDE_CLOUD_{name}", str(value))
    question = "How much does a sourdough loaf cost?"
    assert "are live" in run("live", "test", question, "--role", "cloud", "--activate")
    assert "answers are off" in run("settings", "instructions=Be brief.")
    assert "off, because" in run("live", "status")
