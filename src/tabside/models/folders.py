"""Builds the profile of a model that is not in the catalogue, from its folder or file."""

import hashlib
import json
import re
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import Any

from tabside.errors import TabsideError
from tabside.models.profiles import EmbedderProfile, Profile, PublishedFile, WriterProfile

SETTINGS = ("config.json", "tokenizer.json", "tokenizer_config.json")
WEIGHTS = (
    "model.safetensors",
    "model-*.safetensors",
    "onnx/model_quantized.onnx",
    "onnx/model.onnx",
)
MAX_Q8_SOURCE_BYTES = 2_000_000_000
WEBLLM_TENSORS = "tensor-cache.json"
WEBLLM_SETTINGS = ("mlc-chat-config.json", "tokenizer.json", WEBLLM_TENSORS)
_ENGINES = {".gguf": "gguf", ".litertlm": "litert"}
_SHARD = re.compile(r"-\d{5}-of-(\d{5})")


def describe(folder: Path, catalogue: Iterable[Profile]) -> Profile:
    """The folder's profile. If a catalogue model has the same weights, it copies that profile."""
    if (folder / WEBLLM_TENSORS).is_file():
        return _describe_webllm(folder)
    for name in SETTINGS:
        if not (folder / name).is_file():
            raise TabsideError(f"{folder} is not a model's folder: it has no {name}.")
    weight_files = next(filter(None, (sorted(folder.glob(pattern)) for pattern in WEIGHTS)), None)
    if not weight_files:
        raise TabsideError(f"{folder} has no weights: expected one of {', '.join(WEIGHTS)}.")
    weights = [source_file(folder, path) for path in weight_files]
    settings = [*(folder / name for name in SETTINGS), *folder.glob("chat_template.*")]
    files = (*(source_file(folder, path) for path in settings), *weights)
    fields: dict[str, Any] = {"name": str(folder), "repository": None, "files": files}
    for profile in catalogue:
        if weights[0] in profile.files:
            return profile.model_copy(update=fields)

    fields |= {"label": folder.name, "family": None}
    config = read_json(folder / "config.json")
    architecture = config.get("model_type")
    if architecture == "llama":
        large = sum(path.stat().st_size for path in weight_files) > MAX_Q8_SOURCE_BYTES
        return WriterProfile(**fields, quantisation="Q4_0" if large else "Q8_0")
    if architecture not in ("bert", "xlm-roberta"):
        raise TabsideError(
            f"{folder} holds a model of type {architecture!r}: "
            "Tabside converts bert, xlm-roberta and llama."
        )
    fields["max_tokens"] = min(
        512, config.get("max_position_embeddings", 512) - first_position(config)
    )
    if any(name.endswith("ForSequenceClassification") for name in config.get("architectures", [])):
        raise TabsideError(f"{folder} holds a classifier or reranker, not an embedding model.")
    _require_mean_pooling(folder)
    prompts = _read_optional(folder / "config_sentence_transformers.json").get("prompts") or {}
    return EmbedderProfile(
        **fields,
        query_prefix=prompts.get("query", ""),
        passage_prefix=prompts.get("passage") or prompts.get("document", ""),
    )


def describe_file(name: str) -> WriterProfile | None:
    """A GGUF or LiteRT-LM file: by its path, or on Hugging Face as OWNER/REPOSITORY/FILE."""
    path = Path(name).expanduser()
    if not (engine := _ENGINES.get(path.suffix)):
        return None
    fields: dict[str, Any] = {"label": _SHARD.sub("", path.stem), "family": None, "engine": engine}
    fields["context"] = 4096 if engine == "litert" else 2048
    if path.is_file():
        # Not resolved, since the files in Hugging Face's cache are links to nameless ones.
        path = path.absolute()
        files = tuple(source_file(path.parent, path.with_name(each)) for each in _shards(path.name))
        return WriterProfile(name=str(path), files=files, **fields)
    if not (hub := re.fullmatch(r"(\w[\w.-]*/\w[\w.-]*)/(.+)", name)):
        raise TabsideError(
            f"There is no file {name}. One on Hugging Face is OWNER/REPOSITORY/FILE."
        )
    files = tuple(PublishedFile(name=each) for each in _shards(hub[2]))
    return WriterProfile(name=name, repository=hub[1], files=files, **fields)


def _shards(name: str) -> list[str]:
    """All the parts of a file that was published in several."""
    if not (count := _SHARD.search(name)):
        return [name]
    return [_SHARD.sub(f"-{n + 1:05}-of-{count[1]}", name) for n in range(int(count[1]))]


def webllm_shards(listing: Path) -> list[str]:
    names = [str(record.get("dataPath")) for record in read_json(listing).get("records", ())]
    if not names or not all(re.fullmatch(r"\w+\.bin", name) for name in names):
        raise TabsideError(f"{listing} does not list a model's weights.")
    return names


def _describe_webllm(folder: Path) -> WriterProfile:
    libraries = [path.name for path in folder.glob("*.wasm")]
    if len(libraries) != 1:
        raise TabsideError(f"{folder} needs the model's library for WebLLM: one .wasm file.")
    names = [*WEBLLM_SETTINGS, *webllm_shards(folder / WEBLLM_TENSORS), *libraries]
    return WriterProfile(
        name=str(folder),
        label=folder.name,
        family=None,
        engine="webllm",
        context=4096,
        needs_f16="f16" in read_json(folder / WEBLLM_SETTINGS[0]).get("quantization", "f16"),
        files=tuple(source_file(folder, folder / name) for name in names),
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


def source_file(folder: Path, path: Path) -> PublishedFile:
    try:
        status = path.stat()
        digest = _sha256_once(path, status.st_size, status.st_mtime_ns)
    except OSError as error:
        raise TabsideError(f"Cannot read {path}: {error.strerror}.") from error
    return PublishedFile(
        name=path.relative_to(folder).as_posix(), size=status.st_size, sha256=digest
    )


@lru_cache
def _sha256_once(path: Path, size: int, modified: int) -> str:
    """Size and time are arguments so that a changed file is hashed again."""
    return sha256(path)
