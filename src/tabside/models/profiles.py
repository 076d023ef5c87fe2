"""What Tabside knows about a model before it has downloaded it."""

from pathlib import Path
from typing import ClassVar, Literal

from pydantic import BaseModel, ConfigDict

TAUGHT = Path(__file__).parent / "taught"


class PublishedFile(BaseModel):
    """A file as its publisher ships it. Size and hash are absent if the project never had it."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str
    size: int | None = None
    sha256: str | None = None


class Profile(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    job: ClassVar[str]
    hint: ClassVar[str]
    """What to do when this kind of model cannot be downloaded."""

    name: str
    """A name from the catalogue, or a folder's absolute path."""
    label: str
    family: str | None
    """The catalogue profile that has the same weights."""
    repository: str | None = None
    """Where to download the files. Without it they are in the folder `name`."""
    revision: str = "main"
    files: tuple[PublishedFile, ...]
    megabytes: int | None = None
    """The size once converted, which is what a visitor downloads."""
    licence: str | None = None
    languages: tuple[str, ...] = ()
    """Empty means many."""
    tested: bool = False
    """Whether the project has run these weights."""


class EmbedderProfile(Profile):
    job = "embed"
    hint = "pick another with --embedding minilm-multi or --embedding FOLDER"

    query_prefix: str = ""
    passage_prefix: str = ""
    max_tokens: int = 512

    @property
    def similarity_threshold(self) -> float:
        """The similarity above which two questions mean the same. E5's scores run high."""
        return 0.9 if self.query_prefix == "query: " else 0.7


class CrossEncoderProfile(Profile):
    """`files` are those of the cross-encoder that its adapter is merged into."""

    hint = "set TABSIDE_MODELS to a copy of another machine's model cache"

    @property
    def adapter(self) -> Path:
        return TAUGHT / self.name


class JudgeProfile(CrossEncoderProfile):
    job = "judge"


class VerifierProfile(CrossEncoderProfile):
    job = "verify"


class WriterProfile(Profile):
    job = "write"
    hint = "pick another with --writer NAME or --writer FOLDER"

    engine: Literal["gguf", "litert", "webllm", "prompt-api"] = "gguf"
    """A GGUF file runs in Tabside's WebGPU engine, or else in wllama."""
    library: str | None = None
    """Where WebLLM's compiled code for the model is published."""
    without_f16: str | None = None
    """The profile for a GPU that lacks 16-bit floats."""
    needs_f16: bool = True
    """Tabside's own engine never needs it, whatever this says."""
    quantisation: Literal["Q8_0", "Q4_0", "mixed"] = "Q8_0"
    context: int = 2048
    review: bool = True
    """Whether the model reviews its own drafts: on, unless that was measured not to help."""
    adapter: Path | None = None
    """The weights that are merged into the model that `files` holds."""
    scale: float = 1
    """LoRA's alpha over its rank."""
    verifier: str | None = None
    """The verifier that is downloaded with it."""

    @property
    def answers_only(self) -> bool:
        """Whether it was taught to answer from a site's sections, and can do nothing else."""
        return self.job == "write" and self.adapter is not None


class TunedProfile(WriterProfile):
    """A writer with an adapter merged into it, which knows one app's tools and nothing else."""

    job = "act"
    hint = "set the site's `tuned` to none"

    vocabulary: str
    """The hash of the tools that it has learnt."""
