"""The way in: check what the user named, then read it."""

from collections.abc import Collection, Iterator
from pathlib import Path

from tabside.errors import TabsideError
from tabside.sources.folder import read_folder
from tabside.sources.source import Outcome, SourceOptions


def locate(source: str) -> str:
    path = Path(source).expanduser()
    if not path.is_dir():
        raise TabsideError(f"There is no folder at {source}.")
    return str(path.resolve())


def read(location: str, options: SourceOptions, known: Collection[str] = ()) -> Iterator[Outcome]:
    return read_folder(Path(location), options, known)
