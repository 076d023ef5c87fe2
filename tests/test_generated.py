"""The browser's API types and word lists are generated from the server, and committed."""

import subprocess
import sys
from pathlib import Path

WEB = Path(__file__).parents[1] / "web"


def contents(folder):
    return {path.name: path.read_text("utf-8") for path in folder.iterdir()}


def test_the_generated_files_are_up_to_date(tmp_path):
    subprocess.run([sys.executable, WEB / "generate.py", tmp_path], check=True)
    assert contents(WEB / "src/shared/generated") == contents(tmp_path), "Run `make generate`"
