"""Detects the site generator that a folder belongs to, and applies its rules to the files."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import cached_property, partial
from pathlib import Path
from typing import Literal

import yaml  # type: ignore[import-untyped]

from tabside.content.extract.charset import decode_text
from tabside.content.extract.formats import SUFFIXES
from tabside.content.extract.generators import front_matter
from tabside.content.extract.generators.front_matter import FrontMatter
from tabside.content.extract.generators.source_file import FileContext
from tabside.content.extract.page import DRAFT, HIDDEN, UnreadableError

Generator = Literal["docusaurus", "starlight", "mkdocs", "hugo", "jekyll", ""]
MARKDOWN = (".md", ".markdown", ".mdx")
PARTIAL = "part of other pages"
# Each generator's settings file, and the folders under it that hold pages.
_GENERATORS: dict[Generator, tuple[str, str]] = {
    "docusaurus": (r"docusaurus\.config\.\w+", "docs|versioned_docs|blog|i18n|src"),
    "starlight": (r"astro\.config\.\w+", "src"),
    "mkdocs": (r"mkdocs\.ya?ml", "(?!site$).*"),
    "jekyll": (r"_config\.ya?ml", r"(?!_site$).*"),
    "hugo": (r"hugo\.(?:toml|ya?ml|json)|config(?:\.toml|\.ya?ml)?", "content"),
}
_LEVELS_UP = 4
_TEMPLATE_FOLDERS = {"_includes", "_layouts", "_partials", "_snippets", "_templates"}
_PARTIAL_FOLDERS = ("", "_includes", "docs", "content", "includes", "snippets")
_MAX_PARTIAL_BYTES = 1_000_000


@dataclass
class Project:
    folder: Path
    """The folder that is indexed."""
    root: Path
    generator: Generator = ""
    settings_file: Path | None = None
    _sections: dict[Path, FrontMatter] = field(default_factory=dict)

    @classmethod
    def around(cls, folder: Path) -> "Project":
        for root in [folder, *folder.parents][: _LEVELS_UP + 1]:
            subfolder = folder.relative_to(root).parts[:1]
            for generator, (settings, pages) in _GENERATORS.items():
                in_pages_folder = all(re.fullmatch(pages, name) for name in subfolder)
                # Other programs have a config.toml too, so Hugo also needs a content folder.
                if in_pages_folder and (generator != "hugo" or os.path.isdir(root / "content")):  # noqa: PTH112
                    with suppress(OSError, StopIteration):
                        file = next(it for it in root.iterdir() if re.fullmatch(settings, it.name))
                        project = cls(folder, root, generator, file)
                        if generator != "mkdocs" or subfolder in ((), project.pages.parts[:1]):
                            return project
        return cls(folder, folder)

    @cached_property
    def settings_text(self) -> str:
        return _read(self.settings_file) if self.settings_file else ""

    @cached_property
    def settings(self) -> FrontMatter:
        """MkDocs' or Jekyll's settings. `BaseLoader` ignores MkDocs' Python tags."""
        with suppress(yaml.YAMLError):
            if isinstance(values := yaml.load(self.settings_text, yaml.BaseLoader), dict):
                return FrontMatter(values)
        return FrontMatter()

    @property
    def pages(self) -> Path:
        """The folder under the root that holds every page, where the generator has just one."""
        if self.generator == "mkdocs":
            return Path(self.settings.text("docs_dir") or "docs")
        return Path({"hugo": "content", "starlight": "src/content/docs"}.get(self.generator, ""))

    def skip_reason(self, path: Path) -> str:
        """Why the generator makes no page of this file, if it does not."""
        *folders, name = path.relative_to(self.folder).parts
        if "_drafts" in folders:
            return DRAFT
        top, is_text = path.relative_to(self.root).parts[0], path.suffix.lower() in SUFFIXES
        if self.generator == "hugo" and is_text and top not in ("content", "static"):
            return PARTIAL
        is_root = self.folder == self.root
        if self.generator == "jekyll" and is_root and is_text and not self._jekyll_reads(top):
            return PARTIAL
        if _TEMPLATE_FOLDERS & {*folders}:
            return PARTIAL
        if path.suffix.lower() in MARKDOWN and self.generator != "mkdocs":
            names = [name, *folders] if self.generator == "docusaurus" else [name]
            if any(re.match(r"_(?!_|index\.)", each) for each in names):
                return PARTIAL
        return HIDDEN if self._is_excluded(path) else ""

    def file_context(self, path: Path) -> FileContext:
        hide_future_dates = self.generator in ("", "hugo") or "_posts" in path.parts
        is_mdx = path.suffix.lower() == ".mdx"
        return FileContext(
            is_mdx, self._defaults(path), hide_future_dates, partial(self._find_partial, path)
        )

    def _jekyll_reads(self, name: str) -> bool:
        collections = self.settings.get("collections") or ()
        return name != "vendor" and (name[0] != "_" or name == "_posts" or name[1:] in collections)

    def _is_excluded(self, path: Path) -> bool:
        if self.generator == "mkdocs":
            lists = [self.settings.get(name) or "" for name in ("exclude_docs", "draft_docs")]
            patterns = [
                line.partition(" #")[0] for each in lists for line in str(each).splitlines()
            ]
            inside = path.relative_to(self.root).parts[len(self.pages.parts) :]
        else:
            listed = self.settings.get("exclude") if self.generator == "jekyll" else None
            patterns = [f"/{each}" for each in listed] if isinstance(listed, list) else []
            inside = path.relative_to(self.root).parts
        excluded, name = False, "/" + "/".join(inside)
        # As in .gitignore, the last pattern that matches decides.
        for pattern in filter(None, map(str.strip, patterns)):
            glob = pattern.removeprefix("!").rstrip("/")
            glob = glob if glob.startswith("/") else f"*/{glob}"
            if fnmatchcase(name, glob) or fnmatchcase(name, f"{glob}/*"):
                excluded = not pattern.startswith("!")
        return excluded

    def _defaults(self, path: Path) -> FrontMatter:
        """Jekyll's settings give front matter to the files under a path."""
        values, rules = dict(self._inherited(path.parent).values), self.settings.get("defaults")
        name = path.relative_to(self.root).as_posix()
        for rule in (FrontMatter(each) for each in _as_list(rules) if isinstance(each, dict)):
            kind = rule.text("scope.type")
            of_kind = not kind or f"_{kind}" in path.parts or (kind == "pages" and name[0] != "_")
            given = rule.get("values")
            if (
                of_kind
                and fnmatchcase(name, f"{rule.text('scope.path')}*")
                and isinstance(given, dict)
            ):
                values |= FrontMatter(given).values
        return FrontMatter(values)

    def _inherited(self, folder: Path) -> FrontMatter:
        """Hugo hands a section's `cascade` down, and a headless bundle hides all of its files."""
        if folder not in self._sections:
            inside = self.root in folder.parents
            values = dict(self._inherited(folder.parent).values) if inside else {}
            cascade = _front_matter(folder / "_index.md").get("cascade")
            for rule in _as_list(cascade):
                if isinstance(rule, dict) and not FrontMatter(rule).get("target"):
                    values |= FrontMatter(rule).values
            bundle = _front_matter(folder / "index.md")
            if bundle.get("headless") or (
                self.generator == "hugo" and bundle.unpublished_reason(True)
            ):
                values["headless"] = True
            self._sections[folder] = FrontMatter(values)
        return self._sections[folder]

    def _find_partial(self, page: Path, name: str) -> tuple[str, FileContext] | None:
        name = re.sub(r"^(?:@site/|~/|/)", "", name.replace("\0", ""))
        above = [each for each in page.parents if each.is_relative_to(self.root)]
        folders = [base / each for base in above for each in _PARTIAL_FOLDERS]
        for path in (Path(os.path.realpath(folder / name)) for folder in folders):
            within = path.is_relative_to(self.root) and path.relative_to(self.root).parts
            if (
                within
                and not any(part.startswith(".") for part in within)
                and (text := _read(path))
            ):
                return text, self.file_context(path)
        return None


def _as_list(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]


def _read(path: Path) -> str:
    with suppress(OSError):
        if path.is_file() and path.stat().st_size <= _MAX_PARTIAL_BYTES:
            return decode_text(path.read_bytes())
    return ""


def _front_matter(path: Path) -> FrontMatter:
    with suppress(UnreadableError):
        return front_matter.split(_read(path))[0]
    return FrontMatter()
