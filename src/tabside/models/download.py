"""Fetches a profile's files from Hugging Face and checks them against the catalogue."""

import logging
from collections.abc import Callable
from errno import ENOSPC
from pathlib import Path
from typing import Any

from huggingface_hub import hf_hub_download
from huggingface_hub.errors import HfHubHTTPError
from huggingface_hub.utils.tqdm import tqdm

from tabside.errors import TabsideError
from tabside.models.folders import sha256
from tabside.models.profiles import Profile

# Its retries and its advice to log in would be printed across the caller's progress display.
logging.getLogger("huggingface_hub").setLevel(logging.ERROR)


def fetch(profile: Profile, report: Callable[[str], None]) -> dict[str, Path]:
    """Where each of the profile's files is on this machine, by name."""
    if profile.repository is None:
        return {file.name: Path(profile.name, file.name) for file in profile.files}
    paths = {}
    for file in profile.files:
        try:
            path = hf_hub_download(
                profile.repository,
                file.name,
                revision=profile.revision,
                tqdm_class=_reporting_bar(f"Downloading {profile.label}", report),
            )
        except Exception as error:  # The hub passes on errors of whichever transport it uses.
            raise TabsideError(
                f"Cannot download {profile.repository}, as {_reason(error)}: {profile.way_out}."
            ) from error
        paths[file.name] = Path(path)
    report(f"Verifying {profile.label}")
    for file in profile.files:
        if file.sha256 and sha256(paths[file.name]) != file.sha256:
            raise TabsideError(
                f"{file.name} of {profile.repository} has the wrong SHA-256: "
                f"delete {paths[file.name].resolve()} and try again."
            )
    return paths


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
