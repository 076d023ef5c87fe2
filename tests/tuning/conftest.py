import gzip
import json
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from tabside.cli.main import app

RECIPE = "tools.py --phrasings phrasings.toml --app tasks.js --states states.py --out model"


@pytest.fixture
def todo(tmp_path, monkeypatch):
    example = Path(__file__).parents[2] / "examples/todo"
    built = shutil.ignore_patterns("model", "tabside", ".tabside")
    monkeypatch.chdir(shutil.copytree(example, tmp_path / "todo", ignore=built))
    return Path.cwd()


@pytest.fixture
def tune(todo):
    """Runs `tabside tune` on the to-do example. Returns what it printed, and the cases."""

    def tune(*options, recipe=RECIPE):
        result = CliRunner().invoke(
            app, ["tune", *recipe.split(), *options], catch_exceptions=False
        )
        cases = json.loads(gzip.decompress((todo / "model/cases.json.gz").read_bytes()))
        return " ".join(result.output.split()), cases

    return tune
