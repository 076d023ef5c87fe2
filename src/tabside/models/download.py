"""Fetches a profile's files from Hugging Face and checks them against the catalogue."""

import logging
from collections.abc import Callable
from errno import ENOSPC
from pathlib import Path
from typing import Any

import httpx
from huggingface_hub import cached_assets_path, hf_hub_download
from huggingface_hub.errors import HfHubHTTPError
from huggingface_hub.utils.tqdm import tqdm

from tabside.errors import TabsideError
from tabside.models.folders import WEBLLM_TENSORS, sha256, webllm_shards
from tabside.models.profiles import Profile, WriterProfile

# The hub's retry and login messages would garble the caller's progress display.
logging.getLogger("huggingface_hub").setLevel(logging.ERROR)


def fetch(profile: Profile, report: Callable[[str], None]) -> dict[str, Path]:
    """Where each of the profile's files is on this machine, by name."""
    if profile.repository is None:
        folder = place if (place := Path(profile.name)).is_dir() else place.parent
        return {file.name: folder / file.name for file in profile.files}
    paths = {file.name: _from_hub(profile, file.name, report) for file in profile.files}
    if isinstance(profile, WriterProfile) and profile.library:
        for name in webllm_shards(paths[WEBLLM_TENSORS]):
            paths[name] = _from_hub(profile, name, report)
        paths["model.wasm"] = _download_webllm_library(profile.library)
    report(f"Verifying {profile.label}")
    for file in profile.files:
        if file.sha256 and sha256(paths[file.name]) != file.sha256:
            raise TabsideError(
                f"{file.name} of {profile.repository} has the wrong SHA-256: "
                f"delete {paths[file.name].resolve()} and try again."
            )
    return paths


def _from_hub(profile: Profile, name: str, report: Callable[[str], None]) -> Path:
    assert profile.repository
    bar = _reporting_bar(f"Downloading {profile.label}", report)
    try:
        return Path(
            hf_hub_download(profile.repository, name, revision=profile.revision, tqdm_class=bar)
        )
    except Exception as error:  # The hub passes on errors of whichever transport it uses.
        raise TabsideError(
            f"Cannot download {profile.repository}, as {_reason(error)}: {profile.hint}."
        ) from error


def _download_webllm_library(url: str) -> Path:
    try:
        content = httpx.get(url, follow_redirects=True, timeout=60).raise_for_status().content
    except httpx.HTTPError as error:
        raise TabsideError(f"Cannot download {url}: {error}") from None
    path = cached_assets_path("tabside") / url.rpartition("/")[2]
    path.write_bytes(content)
    return path


def _reason(error: Exception) -> str:
    for cause in (error, error.__cause__):
        if isinstance(cause, HfHubHTTPError):
            return f"Hugging Face refused it (HTTP {cause.response.status_code})"
    if isinstance(error, OSError) and (error.filename or error.errno == ENOSPC):
        return f"it cannot be saved ({error})"
    return "Hugging Face cannot be reached"


def _reporting_bar(title: str, report: Callable[[str], None]) -> type[tqdm]:
    """A progress bar that draws nothing and reports each further percent of one file."""
    reported = 0

    class Bar(tqdm):
        def __init__(self, **options: Any) -> None:
            super().__init__(**options | {"disable": True})  # type: ignore[no-untyped-call]
            self.size = options.get("total") or 0

        def update(self, n: float | None = 1) -> None:
            nonlocal reported
            self.n += n or 0
            # Small files are over at once, and would make the figure jump back and forth.
            if self.size > 20e6 and (percent := int(100 * self.n / self.size)) > reported:
                reported = percent
                report(f"{title}: {min(percent, 100)}% of {self.size / 1e6:,.0f} MB")

    return Bar
