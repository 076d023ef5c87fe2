"""Turns a model's published files into the artifact that server and browser both run."""

import json
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

from google.protobuf.message import DecodeError  # type: ignore[import-untyped]
from safetensors import SafetensorError

from tabside.errors import TabsideError
from tabside.models.adapters import ADAPTER_WEIGHTS
from tabside.models.adopt_gguf import MAX_FILE_BYTES, adopt_gguf
from tabside.models.artifact import Artifact, ArtifactFile, TestVector
from tabside.models.export_gguf import export_llama
from tabside.models.export_onnx import export_embedder, export_judge, export_verifier
from tabside.models.folders import read_json, sha256
from tabside.models.pairs import PairEncoder
from tabside.models.profiles import (
    CrossEncoderProfile,
    EmbedderProfile,
    JudgeProfile,
    Profile,
    WriterProfile,
)
from tabside.models.runtime import OnnxModel, load_tokenizer
from tabside.models.weights import Checkpoint, Lora, MergedCheckpoint, OnnxWeights

REFERENCE_QUERIES = ("When are you open on Saturdays?", "¿Cuánto cuesta el envío a Málaga?")
REFERENCE_PASSAGES = (
    "Returns. Send an unused item back within 30 days and we refund its price, less €4.50 for "
    "postage. Goods made to order, gift cards and opened software cannot be returned.",
    "Το κατάστημα ανοίγει στις 9:00. Größere Geräte liefern wir freitags. 周日休息。",
)


def convert(
    profile: Profile, sources: dict[str, Path], folder: Path, report: Callable[[str], None]
) -> Artifact:
    """Write the converted files into `folder` and describe them."""
    report(f"Converting {profile.label}")
    try:
        if isinstance(profile, WriterProfile):
            facts = _convert_writer(profile, sources, folder, report)
        else:
            facts = _convert_encoder(profile, sources, folder)
    except KeyError as error:
        raise TabsideError(f"Cannot convert {profile.name}: it lacks {error}.") from error
    except (ValueError, SafetensorError, DecodeError) as error:
        raise TabsideError(f"Cannot convert {profile.name}: {error}.") from error
    files = tuple(
        ArtifactFile(name=path.name, size=path.stat().st_size, sha256=sha256(path))
        for path in sorted(folder.iterdir())
    )
    return Artifact(folder=folder, files=files, **facts)


def _convert_writer(
    profile: WriterProfile, sources: dict[str, Path], folder: Path, report: Callable[[str], None]
) -> dict[str, Any]:
    if profile.engine != "gguf":
        # Their runtimes split large tensors themselves, and ask the GPU for what they need.
        for name, source in sources.items():
            shutil.copyfile(
                source, folder / ("model.wasm" if name.endswith(".wasm") else Path(name).name)
            )
        return {}
    if "config.json" not in sources:
        return {**adopt_gguf(list(sources.values()), folder)}
    export_llama(
        sources,
        profile.quantisation,
        folder / "model.gguf",
        lambda share: report(f"Converting {profile.label}: {share:.0%}"),
        Lora(profile.adapter, profile.scale) if profile.adapter else None,
    )
    if (whole := folder / "model.gguf").stat().st_size > MAX_FILE_BYTES:
        adopt_gguf([whole], folder)
        whole.unlink()
    return {}


def _convert_encoder(profile: Profile, sources: dict[str, Path], folder: Path) -> dict[str, Any]:
    onnx_file = next((path for name, path in sources.items() if name.endswith(".onnx")), None)
    config = read_json(sources["config.json"])
    if isinstance(profile, CrossEncoderProfile):
        export = export_judge if isinstance(profile, JudgeProfile) else export_verifier
        model = export(
            config, MergedCheckpoint(Checkpoint(sources), profile.adapter / ADAPTER_WEIGHTS)
        )
    else:
        model = export_embedder(
            config, OnnxWeights(onnx_file) if onnx_file else Checkpoint(sources)
        )
    (folder / "model.onnx").write_bytes(model.SerializeToString(deterministic=True))
    del model

    # Some tokenizers are published set to cut every text at 128 tokens.
    uncut = read_json(sources["tokenizer.json"]) | {"truncation": None, "padding": None}
    compact = json.dumps(uncut, ensure_ascii=False, separators=(",", ":"))
    (folder / "tokenizer.json").write_bytes(compact.encode())
    shutil.copyfile(sources["tokenizer_config.json"], folder / "tokenizer_config.json")
    tokenizer = load_tokenizer(folder)
    if not isinstance(profile, EmbedderProfile):
        return {} if isinstance(profile, JudgeProfile) else {"frame": PairEncoder(tokenizer).frame}

    texts = [profile.query_prefix + text for text in REFERENCE_QUERIES]
    texts += [profile.passage_prefix + text for text in REFERENCE_PASSAGES]
    vectors = OnnxModel(folder).embed(tokenizer.encode_batch(texts))
    references = [
        TestVector(text=text, vector=tuple(round(value, 6) for value in vector))
        for text, vector in zip(texts, vectors.tolist(), strict=True)
    ]
    return {"dimensions": vectors.shape[1], "references": references}
