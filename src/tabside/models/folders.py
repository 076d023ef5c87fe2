"""Writes the profile of a model that is in a folder, laid out as on Hugging Face."""

import hashlib
import json
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import Any

from tabside.errors import TabsideError
from tabside.models.profiles import (
    EmbedderProfile,
    Profile,
    RerankerProfile,
    SourceFile,
    WriterProfile,
)

SETTINGS = ("config.json", "tokenizer.json", "tokenizer_config.json")
WEIGHTS = (
    "model.safetensors",
    "model-*.safetensors",
    "onnx/model_quantized.onnx",
    "onnx/model.onnx",
)
LARGEST_Q8_SOURCE = 2_000_000_000


def describe(folder: Path, catalogue: Iterable[Profile]) -> Profile:
    """The folder's profile, which takes after the catalogue's if the weights are the same."""
    for name in SETTINGS:
        if not (folder / name).is_file():
            raise TabsideError(f"{folder} is not a model's folder: it has no {name}.")
    found = next(filter(None, (sorted(folder.glob(pattern)) for pattern in WEIGHTS)), None)
    if not found:
        raise TabsideError(f"{folder} has no weights: expected one of {', '.join(WEIGHTS)}.")
    weights = [_source_file(folder, path) for path in found]
    settings = [*(folder / name for name in SETTINGS), *folder.glob("chat_template.*")]
    files = (*(_source_file(folder, path) for path in settings), *weights)
    own: dict[str, Any] = {"name": str(folder), "repository": None, "files": files}
    for profile in catalogue:
        if weights[0] in profile.files:
            return profile.model_copy(update=own)

    own |= {"label": folder.name, "family": None}
    config = read_json(folder / "config.json")
    architecture = config.get("model_type")
    if architecture == "llama":
        large = sum(path.stat().st_size for path in found) > LARGEST_Q8_SOURCE
        return WriterProfile(**own, quantisation="Q4_0" if large else "Q8_0")
    if architecture not in ("bert", "xlm-roberta"):
        raise TabsideError(
            f"{folder} holds a model of type {architecture!r}: "
            "Tabside converts bert, xlm-roberta and llama."
        )
    own["max_tokens"] = min(
        512, config.get("max_position_embeddings", 512) - first_position(config)
    )
    if any(name.endswith("ForSequenceClassification") for name in config.get("architectures", [])):
        return RerankerProfile(**own)
    _require_mean_pooling(folder)
    prompts = _read_optional(folder / "config_sentence_transformers.json").get("prompts") or {}
    return EmbedderProfile(
        **own,
        query_prefix=prompts.get("query", ""),
        passage_prefix=prompts.get("passage") or prompts.get("document", ""),
    )


def first_position(config: dict[str, Any]) -> int:
    """The row of the position table for a text's first token. XLM-R counts on from its pad id."""
    return int(config.get("pad_token_id", 1)) + 1 if config["model_type"] == "xlm-roberta" else 0


def read_json(path: Path) -> dict[str, Any]:
    try:
        content = json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise TabsideError(f"Cannot read {path}: {error}") from error
    if not isinstance(content, dict):
        raise TabsideError(f"Cannot read {path}: it is not a JSON object.")
    return content


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _read_optional(path: Path) -> dict[str, Any]:
    return read_json(path) if path.exists() else {}


def _require_mean_pooling(folder: Path) -> None:
    pooling = _read_optional(folder / "1_Pooling/config.json")
    # Sentence Transformers has written this both as one flag for each mode and as a name.
    modes = {key for key, on in pooling.items() if key.startswith("pooling_mode_") and on}
    is_mean = (
        modes <= {"pooling_mode_mean_tokens"} and pooling.get("pooling_mode", "mean") == "mean"
    )
    if not is_mean or any(folder.glob("*_Dense")):
        raise TabsideError(f"{folder} does not embed by plain mean pooling, as Tabside requires.")


def _source_file(folder: Path, path: Path) -> SourceFile:
    try:
        status = path.stat()
        digest = _sha256_once(path, status.st_size, status.st_mtime_ns)
    except OSError as error:
        raise TabsideError(f"Cannot read {path}: {error.strerror}.") from error
    return SourceFile(name=path.relative_to(folder).as_posix(), size=status.st_size, sha256=digest)


@lru_cache
def _sha256_once(path: Path, size: int, modified: int) -> str:
    """Size and time are arguments so that a changed file is hashed again."""
    return sha256(path)
