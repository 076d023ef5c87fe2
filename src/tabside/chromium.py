"""Starts Chromium through Playwright, set up so that an iframe can store a model."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from playwright.sync_api import BrowserContext, Error, sync_playwright

from tabside.errors import TabsideError

_EXECUTABLES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
# Replaces Playwright's list, whose ThirdPartyStoragePartitioning denies a frame its storage.
DISABLED_FEATURES = "--disable-features=HttpsUpgrades,MediaRouter,OptimizationHints,Translate"
_FLAGS = (
    DISABLED_FEATURES,
    "--disable-background-networking",
    "--disable-component-update",
    # The two flags above do not stop all background requests, so block name resolution too.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1",
)


@contextmanager
def launch(
    executable: Path | None = None,
    profile: Path | None = None,
    flags: Sequence[str] = (),
    **context_options: Any,
) -> Iterator[BrowserContext]:
    """A browser that reaches loopback only. Without `profile` it keeps nothing afterwards."""
    with ExitStack() as stack:
        # A private window has too small a storage quota for a model, so the profile is on disk.
        folder = profile or stack.enter_context(
            TemporaryDirectory(prefix="tabside-", ignore_cleanup_errors=True)
        )
        try:
            chromium = stack.enter_context(sync_playwright()).chromium
        except Error:
            raise TabsideError(
                "Chromium cannot be driven from a thread that runs an asyncio loop"
            ) from None
        program = _find(executable, chromium.executable_path)
        try:
            context = chromium.launch_persistent_context(
                folder, executable_path=program, args=[*_FLAGS, *flags], **context_options
            )
        except Error as error:
            raise TabsideError(f"Cannot start {program}: {_launch_error(error)}") from None
        try:
            yield context
        finally:
            with suppress(Error):
                context.close()


def _find(wanted: Path | None, playwright_path: str) -> str:
    names = [str(wanted), str(wanted.absolute())] if wanted else [*_EXECUTABLES, playwright_path]
    if program := next(filter(None, map(shutil.which, names)), None):
        return program
    if wanted:
        raise TabsideError(f"--chromium {wanted} is not a program that can be run")
    raise TabsideError("Chromium is not on PATH. Install it, or run: playwright install chromium")


def _launch_error(error: Error) -> str:
    """The end of the browser's stderr, if any. Playwright itself reports only that it closed."""
    stderr = [
        line.partition("[err] ")[2] for line in error.message.splitlines() if "[err] " in line
    ]
    return " ".join([*dict.fromkeys(stderr)][-3:]) or error.message.partition("\n")[0]
