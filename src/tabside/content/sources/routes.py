"""Where a generator publishes a Markdown file, as a path under the folder's own address."""

import posixpath
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from pydantic import TypeAdapter

from tabside.content.sources.project import Project

_DATED = re.compile(r"(\d{4})-(\d\d)-(\d\d)-(.+)")
_NUMBERED = re.compile(r"^(?!\d+[-_.]\d)\d+\s*[-_.]+\s*(?=[^-_.\s])")
_JEKYLL_STYLES = {
    "date": "/:categories/:year/:month/:day/:title.html",
    "pretty": "/:categories/:year/:month/:day/:title/",
    "none": "/:categories/:title.html",
}


def route(project: Project, path: Path, front_matter: Mapping[str, str]) -> str:
    """A route that starts with a slash is from the site's root, which may be above the folder."""
    own = front_matter.get("permalink") or (
        project.generator in ("", "hugo") and front_matter.get("url")
    )
    if own and ":" not in own:
        return "/" + own.lstrip("/")
    *folders, name = path.relative_to(project.folder).with_suffix("").parts
    slug = front_matter.get("slug", "")
    if project.generator == "docusaurus":
        return _docusaurus(project, folders, name, front_matter)
    if project.generator == "jekyll" or "_posts" in folders:
        return _jekyll(project, path, folders, name, front_matter)
    if project.folder == project.root and project.generator:
        above = [*project.pages.parts]
        folders = folders[len(above) :] if folders[: len(above)] == above else folders
    if project.generator == "hugo" and (translated := re.fullmatch(r"(.+)\.([a-z]{2})", name)):
        default = re.search(r"(?i)defaultContentLanguage\W+(\w+)", project.settings_text)
        name, language = translated.groups()
        folders.insert(0, "" if language == (default[1] if default else "en") else language)
    if name.lower() in ("index", "_index", "readme"):
        name = folders.pop() if folders and slug else ""
    if project.generator == "mkdocs":
        plain = project.settings.text("use_directory_urls").lower() == "false"
        return _joined(*folders, f"{name or 'index'}.html" if plain else name, slash=not plain)
    if slug.startswith("/") or (slug and project.generator == "starlight"):
        return "/" + _joined(slug, slash=bool(project.generator) or slug.endswith("/"))
    if project.generator:
        return _joined(*folders, slug or name, slash=True).lower().replace(" ", "-")
    return _joined(*folders, slug or name, slash=not (slug or name))


def _docusaurus(
    project: Project, folders: list[str], name: str, front_matter: Mapping[str, str]
) -> str:
    start: list[str] = []
    if project.folder == project.root and folders:
        start, folders = _docusaurus_section(project, folders)
    is_index = name.lower() in ("index", "readme", *(each.lower() for each in folders[-1:]))
    folders = [_NUMBERED.sub("", each) for each in folders]
    if slug := front_matter.get("slug"):
        return _joined(*start, *([] if slug.startswith("/") else folders), slug)
    if is_index and folders and _DATED.fullmatch(folders[-1]):
        name = folders.pop()
    if dated := _DATED.fullmatch(name):
        return _joined(*start, *folders, *dated.groups())
    last = "" if is_index else front_matter.get("id") or _NUMBERED.sub("", name)
    return _joined(*start, *folders, last, slash=is_index)


def _docusaurus_section(project: Project, folders: list[str]) -> tuple[list[str], list[str]]:
    """Once there are versions, the newest takes /docs, and the docs folder moves to /docs/next."""
    text, versions = project.settings_text, []
    with suppress(OSError, ValueError):
        versions = TypeAdapter(list[str]).validate_json(
            (project.root / "versions.json").read_bytes()
        )
    named = re.search(r"""lastVersion["']?:\s*["']([^"']+)""", text)
    current = named[1] if named else next(iter(versions), "current")
    docs = "" if re.search(r"""routeBasePath["']?:\s*["']/["']""", text) else "docs"
    if folders[0] == "versioned_docs" and folders[1:]:
        version = folders[1].removeprefix("version-")
        return [docs, "" if version == current else version], folders[2:]
    if folders[0] == "docs":
        return [docs, "" if current == "current" else "next"], folders[1:]
    return ([], folders[2:]) if folders[:2] == ["src", "pages"] else (folders[:1], folders[1:])


def _jekyll(
    project: Project, path: Path, folders: list[str], name: str, front_matter: Mapping[str, str]
) -> str:
    slug = front_matter.get("slug")
    style = project.settings.text("permalink") or "date"
    pattern = _JEKYLL_STYLES.get(style, style)
    if "_posts" in path.parts and (dated := _DATED.fullmatch(name)):
        year, month, day, title = dated.groups()
        categories = folders[: folders.index("_posts")] if "_posts" in folders else []
        categories += (
            (front_matter.get("categories") or front_matter.get("category", "")).lower().split()
        )
        values = {"year": year, "month": month, "day": day, "categories": "/".join(categories)}
        values |= {"title": slug or title, "slug": slug or title, "output_ext": ".html"}
        filled = re.sub(r":([a-z_]+)", lambda found: values.get(found[1], ""), pattern)
        return "/" + _joined(filled, slash=filled.endswith("/"))
    folders, pretty = [each.lstrip("_") for each in folders], pattern.endswith("/")
    if name == "index":
        return _joined(*folders, slash=True)
    return _joined(*folders, name if pretty else f"{name}.html", slash=pretty)


def _joined(*parts: str, slash: bool = False) -> str:
    path = posixpath.normpath("/" + "/".join(filter(None, parts)).lstrip("/")).lstrip("/")
    return f"{path}/" if path and slash else path
