"""Reads files of phrasings, and gathers them by language."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from pydantic import BaseModel, ConfigDict, ValidationError

from tabside.actions.declare import RESERVED
from tabside.actions.schema import REF, Schema
from tabside.errors import TabsideError
from tabside.tuning.actions.templates import (
    Alternatives,
    ExtraCall,
    Mention,
    Slot,
    Trait,
    parse,
    walk,
)

THING = "thing"
"""The list that supplies the words for a reference, unless its slot names another."""
ANY_WORD = ("word", "Word")
_LABEL_SOURCES = ("label", "part")
_LINE = re.compile(r"(?:(\d{1,4})\* )?(! )?(.*)")


class _File(BaseModel):
    model_config = ConfigDict(extra="forbid")

    language: str = ""
    lists: dict[str, str] = {}
    tables: dict[str, dict[str, str]] = {}
    commands: dict[str, str] = {}


@dataclass(frozen=True, slots=True)
class Phrasing:
    template: Alternatives
    alone: bool
    """Whether it is a whole command, which takes no opening and is joined to no other."""
    where: str


@dataclass
class Phrasings:
    """A line with a weight is listed that many times."""

    lists: dict[str, list[Phrasing]] = field(default_factory=dict)
    tables: dict[str, dict[str, list[Phrasing]]] = field(default_factory=dict)
    commands: dict[str, list[Phrasing]] = field(default_factory=dict)

    def add(self, path: Path, file: _File) -> None:
        for name, text in file.lists.items():
            self.lists.setdefault(name, []).extend(_lines(path, name, text))
        for name, text in file.commands.items():
            self.commands.setdefault(name, []).extend(_lines(path, name, text))
        for name, rows in file.tables.items():
            for value, text in rows.items():
                if not text.strip():
                    raise TabsideError(f"{path}, {name}: the row {value} is empty")
                table = self.tables.setdefault(name, {})
                table.setdefault(value, []).extend(_lines(path, name, text))


def read_phrasings(paths: Sequence[Path], schemas: dict[str, Schema]) -> list[Phrasings]:
    """Every language has the lists and tables of the files that name none."""
    files = {path: _read(path) for path in paths}
    languages = []
    for name in sorted({file.language for file in files.values() if file.commands}):
        languages.append(language := Phrasings())
        for path, file in files.items():
            if file.language in (name, ""):
                own = file.language == name
                language.add(path, file if own else file.model_copy(update={"commands": {}}))
        _check(language, schemas)
    if not any(any(language.commands.values()) for language in languages):
        raise TabsideError("The phrasings have no [commands]")
    return languages


def _read(path: Path) -> _File:
    try:
        return _File.model_validate(tomllib.loads(path.read_text("utf-8-sig")))
    except OSError as error:
        raise TabsideError(f"Cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise TabsideError(f"Cannot read {path}: save it as UTF-8") from None
    except tomllib.TOMLDecodeError as error:
        raise TabsideError(f"{path} is not TOML: {error}") from None
    except ValidationError as error:
        problem = error.errors()[0]
        where = ".".join(map(str, problem["loc"]))
        raise TabsideError(f"{path}: {where}: {problem['msg']}") from None


def _lines(path: Path, section: str, text: str) -> Iterator[Phrasing]:
    for written in filter(None, map(str.strip, text.splitlines())):
        [(weight, alone, template)] = _LINE.findall(written)[:1]
        where = f"{path}, {section}, “{written}”"
        try:
            yield from [Phrasing(parse(template), bool(alone), where)] * int(weight or 1)
        except ValueError as error:
            raise TabsideError(f"{where}: {error}") from None


def references(schemas: dict[str, Schema]) -> set[str]:
    """The names of the arguments that are references."""
    return {k for s in schemas.values() for k, part in s["properties"].items() if part.get(REF)}


def _check(language: Phrasings, schemas: dict[str, Schema]) -> None:
    arguments = {key for schema in schemas.values() for key in schema["properties"]}
    refs = references(schemas)
    sources = language.lists | {
        name: [line for lines in table.values() for line in lines]
        for name, table in language.tables.items()
    }

    def uses(line: Phrasing) -> Iterator[str]:
        for part in walk(line.template):
            source = part.source if isinstance(part, Mention | Slot | Trait) else None
            if isinstance(part, ExtraCall) and part.tool not in schemas:
                raise TabsideError(f"{line.where}: there is no tool {part.tool}")
            if isinstance(part, Slot) and part.argument not in arguments:
                raise TabsideError(f"{line.where}: no tool has the argument {part.argument}")
            if isinstance(part, Slot) and not source and part.value is None:
                source = THING if part.argument in refs else part.argument
            built_in = ANY_WORD + _LABEL_SOURCES * isinstance(part, Trait)
            if source and not sources.get(source) and source not in built_in:
                raise TabsideError(f"{line.where}: there is no list or table {source}")
            yield from [source] if source else []

    for name, lines in language.commands.items():
        for line in lines:
            if name not in schemas and name not in RESERVED:
                raise TabsideError(f"{line.where}: there is no tool {name}")
            if name in schemas and any(isinstance(part, Trait) for part in walk(line.template)):
                raise TabsideError(f"{line.where}: {{@…}} belongs in a list such as {THING}")
            set(uses(line))
    needs = {name: {s for line in lines for s in uses(line)} for name, lines in sources.items()}
    try:
        TopologicalSorter(needs).prepare()
    except CycleError as error:
        raise TabsideError(f"The list {error.args[1][0]} leads back to itself") from None
