"""What an owner can set for a site."""

import re
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

from tabside.errors import TabsideError

MAX_QUESTION_LENGTH = 2000
NO_WRITER = "none"


def origin_of(text: str) -> str:
    """An address as browsers send it in the Origin header."""
    url = urlsplit(text.strip().lower())
    host = (url.hostname or "").encode("idna").decode()
    if url.scheme not in ("http", "https") or not re.fullmatch(r"[a-z0-9.-]+", host):
        raise ValueError(f"{text!r} is not an origin such as https://www.example.com")
    default_port = url.port in (None, 443 if url.scheme == "https" else 80)
    return f"{url.scheme}://{host}" + ("" if default_port else f":{url.port}")


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", str_strip_whitespace=True)

    title: str = Field("", max_length=100, description="The site's name in the panel")
    contact: str = Field(
        "", max_length=300, description="E-mail, phone or URL offered when there is no answer"
    )
    origins: tuple[Annotated[str, AfterValidator(origin_of)], ...] = Field(
        (), description="Sites that may show the widget, besides loopback and crawled ones"
    )
    threshold: float | None = Field(
        None, ge=0, le=1, description="Confidence needed to answer; empty for the calibrated one"
    )
    passages: int = Field(4, ge=1, le=50, description="Passages that a search returns")
    per_page: int = Field(3, ge=1, le=50, description="How many of them may come from one page")
    privacy: Literal["standard", "device"] = Field(
        "standard", description="With device, the browser sends vectors in place of questions"
    )
    memory: bool = Field(True, description="Whether browsers may remember earlier conversations")
    writer: str = Field("smollm2-1.7b", description="The model offered on a GPU, or none")
    cpu_writer: str = Field("smollm2-360m", description="The model allowed on a CPU, or none")
    role: str = Field("", max_length=300, description="Who the assistant is, for written answers")
    instructions: str = Field("", max_length=1000, description="How it should write")

    def changed(self, changes: dict[str, Any]) -> "Settings":
        """A copy with these values, which are checked."""
        if unknown := sorted(changes.keys() - Settings.model_fields.keys()):
            known = ", ".join(Settings.model_fields)
            raise TabsideError(f"There is no setting {unknown[0]!r}. The settings are: {known}")
        try:
            return Settings.model_validate(self.model_dump(exclude_unset=True) | changes)
        except ValidationError as error:
            problem = error.errors()[0]
            reason = problem["msg"].removeprefix("Value error, ")
            raise TabsideError(f"Cannot set {problem['loc'][0]}: {reason}") from None
