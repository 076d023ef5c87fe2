"""The owner's include and exclude patterns."""

from fnmatch import fnmatchcase

from tabside.store.sources import SourceOptions


def excluded(options: SourceOptions, *names: str) -> bool:
    return _matches(options.exclude, names)


def included(options: SourceOptions, *names: str) -> bool:
    return not options.include or _matches(options.include, names)


def _matches(patterns: tuple[str, ...], names: tuple[str, ...]) -> bool:
    """A pattern matches a page by any of its names, or matches a folder that it is in."""
    globs = [pattern.removeprefix("./").strip("/") for pattern in patterns]
    globs += [glob.removeprefix("**/") for glob in globs]
    return any(
        fnmatchcase(name.strip("/"), glob) or fnmatchcase(name.lstrip("/"), f"{glob}/*")
        for name in names
        for glob in globs
    )
