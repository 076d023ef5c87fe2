import json

import pytest
from typer.testing import CliRunner

from tabside.cli.main import app

PAGES = {
    "hours.md": "# Opening hours\n\nThe bakery opens at 7 in the morning from Monday to Friday.",
    "bread.md": "# Bread\n\nA sourdough loaf costs 6 euros. We bake it every day.",
}
QUESTIONS = [
    {"question": "How much does a sourdough loaf cost?", "answers": ["6 euros"]},
    {"question": "When does the bakery open?", "answers": ["<b>noon</b>"], "pages": ["hours.md"]},
    {"question": "Who won the 1998 World Cup?", "kind": "off-topic"},
]


@pytest.fixture
def bakery(serve):
    return serve(PAGES)


@pytest.fixture
def evaluate(bakery, tmp_path, monkeypatch):
    """Runs `tabside eval` on the bakery, from a scratch folder, and returns what it prints."""
    monkeypatch.chdir(tmp_path)

    def evaluate(*options, questions=QUESTIONS, data=bakery.folder.parent / "data"):
        (tmp_path / "q.jsonl").write_text("\n".join(map(json.dumps, questions)))
        arguments = ["eval", "q.jsonl", "--data", str(data), *options]
        result = CliRunner().invoke(app, arguments, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout) if "--json" in options else result.stdout

    return evaluate
