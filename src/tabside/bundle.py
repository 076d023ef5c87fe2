"""Where the built browser code is."""

from pathlib import Path

from tabside.errors import TabsideError

STATIC = Path(__file__).parent / "static"


def require_bundle() -> None:
    if not (STATIC / "tabside.js").is_file():
        raise TabsideError("The browser bundle is not built. Run: make bundle")
