"""Jinja templates that know the path which the server is under, as `root`."""

from pathlib import Path

from fastapi.templating import Jinja2Templates

from tabside.routing.state import ROOT_KEY


def templates_in(folder: Path) -> Jinja2Templates:
    return Jinja2Templates(
        folder, context_processors=[lambda r: {"root": r.scope.get(ROOT_KEY, "")}]
    )
