"""What a model is tuned from."""

import hashlib
import json
import runpy
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from random import Random
from typing import Any

from pydantic import BaseModel, ValidationError

from tabside.actions.vocabulary import Vocabulary
from tabside.errors import TabsideError
from tabside.text.rows import read_rows
from tabside.text.spreadsheets import RowError


class ReviewedReport(BaseModel):
    """A failed command, as `tabside studio --reports` prints it, and what a reviewer added."""

    where: str
    say: str
    scene: Any = None
    calls: str | None = None


@dataclass(frozen=True, slots=True)
class Recipe:
    vocabulary: Vocabulary
    phrasings: list[Path]
    app: Path
    states: Path | None
    reports: Path | None
    cases: int
    seed: int

    def __post_init__(self) -> None:
        for path in self._files:
            if not path.is_file():
                raise TabsideError(f"There is no file {path}")

    @property
    def _files(self) -> list[Path]:
        return [*self.phrasings, self.app, *filter(None, [self.states, self.reports])]

    @property
    def key(self) -> str:
        """A hash of everything that affects the cases, except files that the app imports."""
        facts = [version("tabside"), self.vocabulary.manifest(), self.cases, self.seed]
        contents = b"".join(path.read_bytes() for path in self._files)
        return hashlib.sha256(repr(facts).encode() + contents).hexdigest()[:16]

    def make_states(self, count: int, random: Random) -> list[Any]:
        if not self.states:
            return [None]
        if not callable(state := runpy.run_path(str(self.states)).get("state")):
            raise TabsideError(f"{self.states} has no function state(random)")
        states = [state(random) for _ in range(count)]
        try:
            json.dumps(states, allow_nan=False)
        except (TypeError, ValueError) as error:
            raise TabsideError(f"state() in {self.states} must return JSON: {error}") from None
        return states

    def read_reports(self) -> list[ReviewedReport]:
        reports = []
        try:
            for line, row in read_rows(self.reports) if self.reports else ():
                where = f"{self.reports}, line {line}"
                reports.append(ReviewedReport.model_validate(row | {"where": where}))
        except RowError as error:
            raise TabsideError(f"{self.reports}, {error}") from None
        except ValidationError as error:
            problem = error.errors()[0]
            raise TabsideError(f"{where}: {problem['loc'][0]}: {problem['msg']}") from None
        return reports
