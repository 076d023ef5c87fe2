"""The commands of an evaluation."""

import hashlib
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from tabside.actions.vocabulary import Vocabulary
from tabside.errors import TabsideError
from tabside.evals.commands.calls import call_faults
from tabside.evals.commands.scenes import SceneExpectation, scene_faults
from tabside.text.rows import read_rows
from tabside.text.spreadsheets import RowError


class CommandCase(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    line: int
    id: str = ""
    kind: str = "command"
    say: str
    scene: dict[str, Any] | None = None
    tools: list[dict[str, Any]] | None = None
    expect: SceneExpectation | list[dict[str, dict[str, list[Any]]]] | None = None

    @model_validator(mode="after")
    def _is_of_one_form(self) -> Self:
        if (self.scene is None) == (self.tools is None):
            raise ValueError('A command needs either a "scene" or "tools"')
        if self.expect is not None and isinstance(self.expect, list) == (self.tools is None):
            raise ValueError('"expect" is an object with a scene, and a list with tools')
        if self.tools is not None:
            Vocabulary.from_mcp(self.tools)
        return self

    @property
    def key(self) -> str:
        return hashlib.sha256(repr((self.say, self.scene, self.tools)).encode()).hexdigest()[:16]

    def faults(self, reply: dict[str, Any]) -> list[str] | None:
        """How the reply differs from what was expected. None if the row does not say."""
        if self.expect is None:
            return None
        if isinstance(self.expect, list):
            return call_faults(self.expect, reply["calls"])
        return scene_faults(self.expect, self.scene or {}, reply["scene"])


def _rows(path: Path) -> list[tuple[int, dict[str, Any]]]:
    try:
        return list(read_rows(path))
    except RowError as error:
        raise TabsideError(f"{path}, {error}") from None


def is_commands_file(path: Path) -> bool:
    return any("say" in row for _, row in _rows(path))


def read_commands(path: Path) -> list[CommandCase]:
    commands = []
    for line, row in _rows(path):
        try:
            commands.append(CommandCase.model_validate(row | {"line": line}))
        except ValidationError as error:
            problem = error.errors()[0]
            where = [part for part in problem["loc"] if part != SceneExpectation.__name__]
            reason = problem["msg"].removeprefix("Value error, ")
            raise TabsideError(
                ": ".join(map(str, [f"{path}, line {line}", *where, reason]))
            ) from None
        except TabsideError as error:
            raise TabsideError(f"{path}, line {line}: {error}") from None
    return commands
