"""Reads a folder of files."""

from collections.abc import Collection, Iterator
from pathlib import Path

from tabside.sources.documents import Documents
from tabside.sources.source import Outcome, SourceOptions
from tabside.text.extract import formats


def read_folder(root: Path, options: SourceOptions, known: Collection[str]) -> Iterator[Outcome]:
    documents = Documents()
    for path in sorted(root.rglob("*")):
        kind = next((formats.SUFFIXES[s] for s in path.suffixes if s in formats.SUFFIXES), None)
        if kind and path.is_file():
            page = formats.extract(path.read_bytes(), kind, options.selector)
            yield documents.make(path.relative_to(root).as_posix(), page)
