"""Schemathesis sends what the API's own schema allows, and what it does not."""

import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.slow
def test_no_request_breaks_the_api(serve, tmp_path):
    server = serve({"hours.md": "# Hours\n\nWe open at nine."}, privacy="device", gaps=True)
    (tmp_path / "schemathesis.toml").write_text('[parameters]\n"path.site" = "default"\n')
    options = "--seed 1 --max-examples 25 --phases coverage,fuzzing"
    options += " --checks not_a_server_error,content_type_conformance"
    # Its job is to fetch the address that it is given.
    options += " --exclude-path-regex /reference$"
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{server.url}/openapi.json"]
    result = subprocess.run(
        [*command, *options.split()], cwd=tmp_path, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stdout
