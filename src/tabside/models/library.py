"""The cache of converted models, which all data folders on a machine share."""

import hashlib
import json
import os
import shutil
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from tabside.errors import TabsideError
from tabside.models.adapters import ADAPTER_WEIGHTS
from tabside.models.artifact import MANIFEST, Artifact
from tabside.models.folders import source_file
from tabside.models.profiles import CrossEncoderProfile, Profile, WriterProfile

__all__ = ["Artifact", "cache_folder", "prepare", "prepared", "recipe_key"]

# Raise a job's number when its exporter's output changes, and cached models are converted again.
EXPORTER_VERSIONS = {"embed": 1, "judge": 1, "verify": 1, "write": 1, "act": 1}
RECIPE_FIELDS = {"files", "query_prefix", "passage_prefix", "quantisation"}


def cache_folder() -> Path:
    chosen = os.environ.get("TABSIDE_MODELS")
    return Path(chosen).expanduser().absolute() if chosen else user_cache_path("tabside") / "models"


def prepared(profile: Profile) -> Artifact | None:
    """The converted model, if the cache has all of it."""
    folder = _folder(profile)
    if not profile.files:
        return Artifact(folder=folder, files=())
    try:
        artifact = Artifact(folder=folder, **json.loads((folder / MANIFEST).read_bytes()))
        whole = all((folder / file.name).stat().st_size == file.size for file in artifact.files)
    except (OSError, ValueError):
        return None
    return artifact if whole else None


def prepare(profile: Profile, on_progress: Callable[[str], None] | None = None) -> Artifact:
    """The converted model: from the cache, or else downloaded, verified and converted now."""
    if artifact := prepared(profile):
        return artifact
    report = on_progress or (lambda status: None)
    folder = _folder(profile)
    report(f"Preparing {profile.label}")
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            # Whoever held the lock may have just done the work.
            return prepared(profile) or _build(profile, folder, report)
    except OSError as error:
        raise TabsideError(
            f"Cannot write {profile.label} to {folder.parent} ({error.strerror or error}): "
            "set TABSIDE_MODELS to another folder."
        ) from error


def _build(profile: Profile, folder: Path, report: Callable[[str], None]) -> Artifact:
    # These pull in huggingface_hub, onnx and gguf, which a start from the cache does not need.
    from tabside.models.convert import convert
    from tabside.models.download import fetch

    sources = fetch(profile, report)
    partial = Path(f"{folder}.partial")
    partial.mkdir(exist_ok=True)
    try:
        artifact = convert(profile, sources, partial, report)
        (partial / MANIFEST).write_text(artifact.model_dump_json(), "utf-8")
        shutil.rmtree(folder, ignore_errors=True)
        partial.rename(folder)
    finally:
        shutil.rmtree(partial, ignore_errors=True)
    return artifact.model_copy(update={"folder": folder})


def _folder(profile: Profile) -> Path:
    return cache_folder() / f"{profile.family or profile.job}-{recipe_key(profile)}"


def recipe_key(profile: Profile) -> str:
    """The cache key. It hashes content, so a folder with a catalogue model's files shares it."""
    recipe = profile.model_dump(include=RECIPE_FIELDS)
    if isinstance(profile, WriterProfile) and profile.library:
        recipe["library"] = profile.library
    if isinstance(profile, WriterProfile) and profile.adapter:
        recipe["adapter"] = (
            source_file(profile.adapter.parent, profile.adapter).sha256,
            profile.scale,
        )
    if isinstance(profile, CrossEncoderProfile):
        recipe["adapter"] = source_file(profile.adapter, profile.adapter / ADAPTER_WEIGHTS).sha256
    recipe["exporter"] = EXPORTER_VERSIONS[profile.job]
    if not all(file.sha256 for file in profile.files):
        recipe["origin"] = [profile.repository, profile.revision]
    return hashlib.sha256(json.dumps(recipe, sort_keys=True).encode()).hexdigest()[:12]
