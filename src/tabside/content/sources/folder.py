"""Reads a folder of files."""

from collections import deque
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from pathlib import Path

from tabside.content.extract import formats
from tabside.content.extract.page import UnreadableError
from tabside.content.sources.documents import OVER_LIMIT, DocumentBuilder
from tabside.content.sources.fetch import FetchedPage
from tabside.content.sources.patterns import excluded, included
from tabside.content.sources.project import MARKDOWN, Project
from tabside.content.sources.routes import route
from tabside.content.sources.scripts import ServedFolder, drawing
from tabside.content.sources.source import Failed, ReadResult, Skipped
from tabside.errors import TabsideError
from tabside.store.sources import SourceOptions
from tabside.text.document import Document

# Dependencies, and generators' copies of their own sources and assets.
_IGNORED_FOLDERS = {"node_modules", "__pycache__", "__MACOSX", "_sources", "_static"}
_IGNORED_FILES = {"robots.txt", "ads.txt", "llms.txt", "llms-full.txt", "404.html", "404.md"}


Load = Callable[[str, Path], FetchedPage]


def read_folder(
    root: Path, options: SourceOptions, known: Collection[str], base_url: str | None
) -> Iterator[ReadResult]:
    folder = ServedFolder(root, base_url)
    with drawing(options, folder) as draw:

        def load(url: str, path: Path) -> FetchedPage:
            return draw(folder.page(url, path.read_bytes(), formats.SUFFIXES[path.suffix.lower()]))

        yield from _read_files(root, options, known, load)


def _read_files(
    root: Path, options: SourceOptions, known: Collection[str], load: Load
) -> Iterator[ReadResult]:
    files, unreadable = _walk(root)
    for folder in unreadable:
        if folder == root:
            raise TabsideError(f"The folder {root} cannot be read; check its permissions.")
        prefix = f"{_url(folder, root)}/"
        for url in [prefix, *sorted(url for url in known if url.startswith(prefix))]:
            if not excluded(options, url):
                yield Failed(url, "folder cannot be read")
    documents, project = DocumentBuilder(), Project.around(root)
    opened: set[Path] = set()
    for path in files:
        url = _url(path, root)
        if excluded(options, url) or not included(options, url):
            yield Skipped(url, "excluded by pattern")
        elif not path.resolve().is_relative_to(root):
            yield Skipped(url, "a link out of the folder")
        elif reason := project.skip_reason(path):
            yield Skipped(url, reason)
        elif path.suffix.lower() in formats.UNSUPPORTED:
            yield Skipped(url, "unsupported file type")
        elif path.resolve() in opened:
            yield Skipped(url, "duplicate of another page")
        elif len(opened) >= options.max_pages:
            yield Failed(url, OVER_LIMIT) if url in known else Skipped(url, OVER_LIMIT)
        else:
            opened.add(path.resolve())
            yield _read_file(path, url, options, documents, project, load)


def _read_file(
    path: Path,
    url: str,
    options: SourceOptions,
    documents: DocumentBuilder,
    project: Project,
    load: Load,
) -> ReadResult:
    try:
        if path.stat().st_size > formats.MAX_BYTES:
            return Failed(url, "too large")
        file = load(url, path)
        page = formats.extract(
            file.body, file.headers["content-type"], options.selector, project.file_context(path)
        )
    except OSError:
        return Failed(url, "file cannot be read")
    except UnreadableError as error:
        return Failed(url, str(error))
    result = documents.make(url, page)
    if isinstance(result, Document) and path.suffix.lower() in MARKDOWN:
        return replace(result, route=_storable(route(project, path, page.addresses)))
    return result


def _url(path: Path, root: Path) -> str:
    return _storable(path.relative_to(root).as_posix())


def _storable(name: str) -> str:
    """Replaces the surrogates of a file name that is not UTF-8, which databases reject."""
    return name.encode(errors="replace").decode()


def _walk(root: Path) -> tuple[list[Path], list[Path]]:
    """The files to read or report, symlinks last, and the folders that could not be listed."""
    files: list[Path] = []
    unreadable: list[Path] = []
    visited = set(root.resolve().parents)
    folders = deque([root])
    while folders:
        folder = folders.popleft()
        if folder.resolve() in visited:
            continue
        visited.add(folder.resolve())
        try:
            for path in sorted(folder.iterdir()):
                # Word keeps a file that starts with ~$ beside one that is open.
                if path.name.startswith((".", "~$")) or path.name in _IGNORED_FOLDERS:
                    continue
                if path.is_dir() and not path.resolve().is_relative_to(root):
                    files.append(path)
                elif path.is_dir():
                    (folders.append if path.is_symlink() else folders.appendleft)(path)
                elif _is_document(path):
                    files.append(path)
        except OSError:
            unreadable.append(folder)
    return sorted(files, key=lambda it: (it.resolve() != it, len(it.parts), it)), unreadable


def _is_document(path: Path) -> bool:
    suffix = path.suffix.lower()
    wanted = suffix in formats.SUFFIXES or suffix in formats.UNSUPPORTED
    return wanted and path.name not in _IGNORED_FILES and path.is_file()
