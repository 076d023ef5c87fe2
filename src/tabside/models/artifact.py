"""A converted model on disk, and the manifest that describes it."""

import hashlib
from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field

MANIFEST = "manifest.json"


class ArtifactFile(BaseModel):
    model_config = ConfigDict(frozen=True)

    name: str
    size: int
    sha256: str


class TestVector(BaseModel):
    """A text, prefix included, and the vector that any device must compute for it."""

    model_config = ConfigDict(frozen=True)

    text: str
    vector: tuple[float, ...]


class Artifact(BaseModel):
    model_config = ConfigDict(frozen=True)

    # Left out of the manifest, so that the cache can be moved.
    folder: Path = Field(exclude=True)
    files: tuple[ArtifactFile, ...]
    dimensions: int = 0
    """An embedder's vector length."""
    references: tuple[TestVector, ...] = ()
    """An embedder's test vectors."""
    frame: tuple[int, ...] = ()
    """A verifier's special tokens around a pair of texts."""
    needs_wllama: bool = False
    """Whether it is a GGUF file that Tabside's WebGPU engine cannot run."""
    largest_tensor: int = 0
    """In bytes: the largest buffer that wllama would need a GPU to bind."""

    @property
    def id(self) -> str:
        """A short hash of the files' content."""
        listing = "".join(f"{file.sha256}  {file.name}\n" for file in self.files)
        return hashlib.sha256(listing.encode()).hexdigest()[:16]
