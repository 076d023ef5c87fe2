"""Writes Studio, or the Actions module, as files that any static host can serve."""

import shutil
from collections.abc import Callable
from pathlib import Path

from pydantic_core import to_json

from tabside.bundle import STATIC, copy_bundle
from tabside.errors import TabsideError
from tabside.models import catalogue
from tabside.models.library import prepare
from tabside.models.offers import describe_builds
from tabside.settings import BROWSER_WRITER, NO_WRITER, Settings, for_actions
from tabside.studio.page import studio_page


def copy_engine(engine: str, folder: Path) -> None:
    """The larger engines' files are copied only for a model that needs them."""
    if (source := STATIC / "engines" / engine).is_dir():
        shutil.copytree(source, folder / "engines" / engine, dirs_exist_ok=True)


def export_studio(folder: Path, settings: Settings, status: Callable[[str], None]) -> None:
    names = {
        "tuned": settings.model_for("tuned"),
        "actions_writer": for_actions(settings.writer),
        "cpu_writer": settings.cpu_writer,
    }
    profiles = {role: catalogue.builds(name) for role, name in names.items() if name != NO_WRITER}
    try:
        if folder.exists() and any(folder.iterdir()) and not (folder / "offline.js").exists():
            raise TabsideError(f"{folder} has other files in it. Name a new or empty folder")
        copy_bundle("studio", folder / "static")
        shutil.copyfile(STATIC / "offline.js", folder / "offline.js")
        (folder / "index.html").write_text(studio_page(served=False), "utf-8")
        config: dict[str, object] = {"actions_writer": None, "cpu_writer": None, "cloud": None}
        for role, builds in profiles.items():
            for profile in builds:
                artifact = prepare(profile, status)
                status(f"Copying {profile.label}")
                shutil.copytree(
                    artifact.folder, folder / "models" / artifact.id, dirs_exist_ok=True
                )
                copy_engine(profile.engine, folder / "static")
            config[role] = describe_builds(builds[0].name, lambda artifact: f"models/{artifact.id}")
        if "actions_writer" in profiles:
            config["browser_writer"] = describe_builds(BROWSER_WRITER, lambda _: "")
        (folder / "config").write_bytes(to_json(config | {"preparing": False}))
    except OSError as error:
        raise TabsideError(f"Cannot write {folder}: {error.strerror or error}") from None
