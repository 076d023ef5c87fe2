"""The replies of a run. Kept in a file, they let it resume."""

from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from tabside.errors import TabsideError

Tier = Literal["quote", "device", "cloud"]

_RESULT_PREFIX = b'{"key":'


class Setup(BaseModel):
    """Everything that affects the replies. Results of different setups are never mixed."""

    route: Literal["ask", "search", "command"]
    tier: Tier
    browser: bool
    writer: str | None
    cpu: bool
    site: str
    embedding: str
    settings: dict[str, Any]
    content: str
    """A digest of the site's pages."""


class Result(BaseModel):
    key: str
    id: str
    question: str
    reply: dict[str, Any]
    seconds: float
    adapter: str | None
    setup: Setup


class Results:
    def __init__(self, setup: Setup, file: Path | None) -> None:
        self.setup = setup
        self.by_key: dict[str, Result] = {}
        self._file = file
        if file:
            self._load(file)

    def add(self, result: Result) -> None:
        self.by_key[result.key] = result
        self._append(result.model_dump_json().encode() + b"\n")

    def _load(self, file: Path) -> None:
        try:
            saved = file.read_bytes() if file.exists() else b""
        except OSError as error:
            raise TabsideError(f"Cannot read {file}: {error.strerror}") from None
        for number, line in enumerate(saved.splitlines(), 1):
            try:
                result = Result.model_validate_json(line)
            except ValidationError:
                # A run that was killed may have left part of a line. Its question is asked again.
                if _RESULT_PREFIX.startswith(line[: len(_RESULT_PREFIX)]):
                    continue
                raise TabsideError(f"{file}, line {number}: not a result of tabside eval") from None
            for name, value in self.setup:
                if (earlier := getattr(result.setup, name)) != value:
                    raise TabsideError(
                        f"{file} was made with other settings ({name} was {earlier}, and is now "
                        f"{value}). Use the same ones, or another file"
                    )
            self.by_key[result.key] = result
        if saved and not saved.endswith(b"\n"):
            self._append(b"\n")

    def _append(self, data: bytes) -> None:
        if self._file is None:
            return
        try:
            with self._file.open("ab") as file:
                file.write(data)
        except OSError as error:
            raise TabsideError(f"Cannot write {self._file}: {error.strerror}") from None
