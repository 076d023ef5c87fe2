"""Finds and copies the built browser code."""

import json
import shutil
from pathlib import Path

from tabside.errors import TabsideError

STATIC = Path(__file__).parent / "static"


def require_bundle() -> None:
    if not (STATIC / "tabside.js").is_file():
        raise TabsideError("The browser bundle is not built. Run: make bundle")


def copy_bundle(part: str, folder: Path) -> None:
    """Copy the files of `studio` or `actions`, keeping their paths."""
    require_bundle()
    for name in json.loads((STATIC / f"{part}-files.json").read_bytes()):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(STATIC / name, folder / name)
