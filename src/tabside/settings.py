"""What an owner can set for a site."""

import re
from typing import Annotated, Any, Literal, get_args
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

from tabside.errors import TabsideError

MAX_QUESTION_LENGTH = 2000
DEFAULT_THRESHOLD = 0.45
NO_WRITER = "none"
BROWSER_WRITER = "gemini-nano"
ANSWER_WRITER = "answers-360m"
STUDIO_TUNED = "studio-135m"
GENERAL_WRITER = "smollm2-1.7b"

# A role is a use that a site has a model for. A writer is a chat model that writes answers.
WriterRole = Literal["writer", "mobile_writer", "cpu_writer"]
WRITER_ROLES: tuple[WriterRole, ...] = get_args(WriterRole)
# The roles that a setting names a model for. The smallest model is first, to be prepared first.
ModelRole = Literal["tuned", WriterRole]
MODEL_ROLES: tuple[ModelRole, ...] = get_args(ModelRole)
# Actions has no setting of its own: see `for_actions`.
OfferedRole = Literal[ModelRole, "actions_writer"]
OFFERED_ROLES: tuple[OfferedRole, ...] = get_args(OfferedRole)
# The roles that the owner can test and activate for written answers.
AnswerRole = Literal[WriterRole, "browser_writer", "cloud"]
ANSWER_ROLES: tuple[AnswerRole, ...] = get_args(AnswerRole)


def for_actions(writer: str) -> str:
    """The model that Actions uses on a GPU. It is the site's writer, unless that only answers."""
    return GENERAL_WRITER if writer == ANSWER_WRITER else writer


def origin_of(text: str) -> str:
    """An address as browsers send it in the Origin header."""
    url = urlsplit(text.strip().lower())
    host = (url.hostname or "").encode("idna").decode()
    if url.scheme not in ("http", "https") or not re.fullmatch(r"[a-z0-9.-]+", host):
        raise ValueError(f"{text!r} is not an origin such as https://www.example.com")
    default_port = url.port in (None, 443 if url.scheme == "https" else 80)
    return f"{url.scheme}://{host}" + ("" if default_port else f":{url.port}")


def language_tag(text: str) -> str:
    """A language without its region, such as "es" for "es-MX"."""
    if not (tag := re.fullmatch(r"([a-z]{2,3})([-_]\w+)*", text.strip().lower())):
        raise ValueError(f"{text!r} is not a language code such as en or es")
    return tag[1]


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", str_strip_whitespace=True)

    title: str = Field("", max_length=100, description="The site's name in the panel")
    contact: str = Field(
        "", max_length=300, description="E-mail, phone or URL offered when there is no answer"
    )
    origins: tuple[Annotated[str, AfterValidator(origin_of)], ...] = Field(
        (), description="Sites that may show the widget, besides loopback and crawled ones"
    )
    languages: tuple[Annotated[str, AfterValidator(language_tag)], ...] = Field(
        (), description="The languages whose pages are indexed; empty for all"
    )
    sync_hours: int = Field(24, ge=0, le=8760, description="Hours between syncs; 0 for no schedule")
    threshold: float | None = Field(
        None, ge=0, le=1, description=f"Confidence needed to answer; empty for {DEFAULT_THRESHOLD}"
    )
    passages: int = Field(4, ge=1, le=50, description="Passages that a search returns")
    per_page: int = Field(3, ge=1, le=50, description="How many of them may come from one page")
    privacy: Literal["standard", "device"] = Field(
        "standard", description="With device, the browser sends vectors in place of questions"
    )
    memory: bool = Field(True, description="Whether browsers may remember earlier conversations")
    gaps: bool = Field(False, description="Whether unanswered questions are kept")
    references: bool = Field(False, description="Whether a visitor's link is read by the server")
    cloud_actions: bool = Field(
        False, description="Whether Studio and Actions may use the cloud model unactivated"
    )
    writer: str = Field(ANSWER_WRITER, description="The model for a desktop's GPU, or none")
    mobile_writer: str = Field(
        ANSWER_WRITER, description="The model for a phone's or tablet's GPU, or none"
    )
    cpu_writer: str = Field("smollm2-360m", description="The model allowed on a CPU, or none")
    tuned: str = Field("", description="A folder from `tabside tune`, or none; empty for Studio's")
    role: str = Field("", max_length=300, description="Who the assistant is, for written answers")
    instructions: str = Field("", max_length=1000, description="How it should write")
    welcome: str = Field("", max_length=300, description="The panel's greeting")
    color: str = Field("", pattern=r"^(#[0-9a-fA-F]{6})?$", description="The accent, as #RRGGBB")
    theme: Literal["auto", "light", "dark"] = Field("auto", description="The panel's colours")
    position: Literal["auto", "left", "right"] = Field("auto", description="The button's corner")

    def model_for(self, role: ModelRole) -> str:
        if role != "tuned" or self.tuned:
            return str(getattr(self, role))
        # If every writer is off, do not add Studio's model by default.
        wants_models = any(getattr(self, each) != NO_WRITER for each in WRITER_ROLES)
        return STUDIO_TUNED if wants_models else NO_WRITER

    def covers(self, lang: str) -> bool:
        return not self.languages or lang in self.languages

    @property
    def effective_threshold(self) -> float:
        return DEFAULT_THRESHOLD if self.threshold is None else self.threshold

    @property
    def reads_references(self) -> bool:
        """Off under `device` privacy, since fetching a link would send the visitor's text."""
        return self.references and self.privacy == "standard"

    @classmethod
    def parse_value(cls, name: str, text: str) -> Any:
        """Converts text from a form or the command line. Empty text means the default."""
        if not text.strip() and name in cls.model_fields:
            return cls.model_fields[name].default
        text = text.replace("\r\n", "\n")
        return text.replace(",", " ").split() if name in ("origins", "languages") else text

    def with_changes(self, changes: dict[str, Any]) -> "Settings":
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
