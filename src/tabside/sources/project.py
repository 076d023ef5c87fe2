"""What a site generator's project around a folder says about the files in it."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import cached_property, partial
from pathlib import Path
from typing import Literal

import yaml  # type: ignore[import-untyped]

from tabside.text.extract.charset import decode_text
from tabside.text.extract.generators import front_matter
from tabside.text.extract.generators.front_matter import FrontMatter
from tabside.text.extract.generators.source_file import Place
from tabside.text.extract.page import DRAFT, HIDDEN, UnreadableError

Generator = Literal["docusaurus", "starlight", "mkdocs", "hugo", "jekyll", ""]
MARKDOWN = (".md", ".markdown", ".mdx")
PARTIAL = "part of other pages"
# Each generator's settings file, and the folders under it that hold pages.
_GENERATORS: dict[Generator, tuple[str, str]] = {
    "docusaurus": (r"docusaurus\.config\.\w+", "docs|versioned_docs|blog|i18n|src"),
    "starlight": (r"astro\.config\.\w+", "src"),
    "mkdocs": (r"mkdocs\.ya?ml", "docs?"),
    "jekyll": (r"_config\.ya?ml", r"(?!_site$).*"),
    "hugo": (r"hugo\.(?:toml|ya?ml|json)|config\.(?:toml|ya?ml)", "content"),
}
_LEVELS_UP = 4
_PARTS = {"_includes", "_layouts", "_partials", "_snippets", "_templates"}
_HUGO_PARTS = {"archetypes", "layouts", "themes"}
_PARTIAL_FOLDERS = ("", "_includes", "docs", "content", "includes", "snippets")
_MOST_PARTIAL_BYTES = 1_000_000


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
            way_down = folder.relative_to(root).parts[:1]
            for generator, (settings, pages) in _GENERATORS.items():
                holds = all(re.fullmatch(pages, name) for name in way_down)
                # Many programs have a config.toml.
                if holds and (generator != "hugo" or os.path.isdir(root / "content")):  # noqa: PTH112
                    with suppress(OSError, StopIteration):
                        file = next(it for it in root.iterdir() if re.fullmatch(settings, it.name))
                        return cls(folder, root, generator, file)
        return cls(folder, folder)

    @cached_property
    def settings_text(self) -> str:
        return _read(self.settings_file) if self.settings_file else ""

    @cached_property
    def settings(self) -> FrontMatter:
        """MkDocs' or Jekyll's. The plainest loader ignores MkDocs' Python tags."""
        with suppress(yaml.YAMLError):
            if isinstance(values := yaml.load(self.settings_text, yaml.BaseLoader), dict):
                return FrontMatter(values)
        return FrontMatter()

    def left_out(self, path: Path) -> str:
        """Why the generator makes no page of this file, if it does not."""
        *folders, name = path.relative_to(self.folder).parts
        if "_drafts" in folders:
            return DRAFT
        is_hugo_part = (
            self.generator == "hugo" and path.relative_to(self.root).parts[0] in _HUGO_PARTS
        )
        if is_hugo_part or _PARTS & {*folders}:
            return PARTIAL
        if path.suffix.lower() in MARKDOWN and self.generator != "mkdocs":
            names = [name, *folders] if self.generator == "docusaurus" else [name]
            if any(re.match(r"_(?!_|index\.)", each) for each in names):
                return PARTIAL
        return HIDDEN if self._is_excluded(path) else ""

    def place(self, path: Path) -> Place:
        date_delays = self.generator in ("", "hugo") or "_posts" in path.parts
        is_mdx = path.suffix.lower() == ".mdx"
        return Place(is_mdx, self._inherited(path.parent), date_delays, partial(self._find, path))

    def _is_excluded(self, path: Path) -> bool:
        if self.generator == "mkdocs":
            lists = [self.settings.get(name) or "" for name in ("exclude_docs", "draft_docs")]
            patterns = [
                line.partition(" #")[0] for each in lists for line in str(each).splitlines()
            ]
            inside = path.relative_to(self.root).parts[1:]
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

    def _inherited(self, folder: Path) -> FrontMatter:
        """Hugo hands a section's `cascade` down, and a headless bundle hides all of its files."""
        if folder not in self._sections:
            inside = self.root in folder.parents
            values = dict(self._inherited(folder.parent).values) if inside else {}
            cascade = _front_matter(folder / "_index.md").get("cascade")
            for rule in cascade if isinstance(cascade, list) else [cascade]:
                if isinstance(rule, dict) and not FrontMatter(rule).get("target"):
                    values |= FrontMatter(rule).values
            if _front_matter(folder / "index.md").text("headless") == "True":
                values["headless"] = True
            self._sections[folder] = FrontMatter(values)
        return self._sections[folder]

    def _find(self, page: Path, name: str) -> tuple[str, Place] | None:
        name = re.sub(r"^(?:@site/|~/|/)|:[\w:,-]*$", "", name.replace("\0", ""))
        above = [each for each in page.parents if each.is_relative_to(self.root)]
        folders = [base / each for base in above for each in _PARTIAL_FOLDERS]
        for path in (Path(os.path.realpath(folder / name)) for folder in folders):
            within = path.is_relative_to(self.root) and path.relative_to(self.root).parts
            if (
                within
                and not any(part.startswith(".") for part in within)
                and (text := _read(path))
            ):
                return text, self.place(path)
        return None


def _read(path: Path) -> str:
    with suppress(OSError):
        if path.is_file() and path.stat().st_size <= _MOST_PARTIAL_BYTES:
            return decode_text(path.read_bytes())
    return ""


def _front_matter(path: Path) -> FrontMatter:
    with suppress(UnreadableError):
        return front_matter.split(_read(path))[0]
    return FrontMatter()
