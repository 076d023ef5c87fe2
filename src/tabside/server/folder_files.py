"""Which of a folder's files the server shows, and what a browser may do with them."""

from pathlib import Path, PurePosixPath

from fastapi import Request

from tabside.content.extract.formats import SUFFIXES
from tabside.content.sources.patterns import excluded, included
from tabside.content.sources.project import Project
from tabside.store.sources import ContentSource

# What a page needs to look right. Other files are served only if they are published pages.
_STYLES = (".css", ".woff2")
_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".svg", ".ico")


def is_asset(source: ContentSource, path: str) -> bool:
    """Whether a style sheet, font or picture may be served. Pictures follow the pages' patterns."""
    parts, name = path.split("/"), PurePosixPath(path)
    if not all(part and part[0] != "." and not {"\\", ":", "\0"} & {*part} for part in parts):
        return False
    if name.suffix.lower() not in _STYLES + _PICTURES or "node_modules" in parts:
        return False
    root = Path(source.location)
    if excluded(source.options, path) or Project.around(root).skip_reason(root / path):
        return False
    as_pages = (str(name.with_suffix(suffix)) for suffix in SUFFIXES)
    return name.suffix.lower() in _STYLES or included(source.options, path, *as_pages)


def csp_headers(request: Request, root: str) -> dict[str, str]:
    """The pages share the admin's origin, so no script runs in them but the widget's."""
    port = request.url.port or 80
    hosts = dict.fromkeys((request.url.netloc, f"127.0.0.1:{port}", f"localhost:{port}"))
    own = " ".join(f"{host}{root}{path}" for host in hosts for path in ("/tabside.js", "/static/"))
    rules = f"script-src {own}; object-src 'none'; base-uri 'none'; worker-src 'none'"
    return {"Content-Security-Policy": rules}
