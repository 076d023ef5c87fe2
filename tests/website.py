"""A website to crawl."""

from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from tabside.content.sources import fetch
from tabside.content.sources.read import locate, read
from tabside.store.sources import SourceOptions


class Site:
    """A loopback website. A route is a body, (status, headers, body), or a list of them in turn."""

    def __init__(self, url):
        self.url = url
        self.routes = {}
        self.requests = []

    def page(self, path, *links, head="", headers=None):
        anchors = "".join(f'<a href="{link}">link</a>' for link in links)
        body = f'<html lang="en"><head>{head}</head><nav>{anchors}</nav><p>This is {path}.</p>'
        self.routes[path] = (200, headers or {}, body)

    def redirect(self, path, target):
        self.routes[path] = (301, {"Location": target}, "")

    def read(self, start="/", known=(), **options):
        known = [self.url + path for path in known]
        outcomes = read(locate(self.url + start), SourceOptions(**options), known)
        return {outcome.url.removeprefix(self.url): outcome for outcome in outcomes}

    def crawl(self, start="/", **options):
        """Each path's fate: "indexed", or such as "Skipped: not found"."""
        return {
            path: f"{type(it).__name__}: {it.reason}" if hasattr(it, "reason") else "indexed"
            for path, it in self.read(start, **options).items()
        }


@pytest.fixture
def site(monkeypatch):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            site.requests.append(self.path)
            site.agent = self.headers["User-Agent"]
            route = site.routes.get(self.path, (404, {}, ""))
            route = route.pop(0) if isinstance(route, list) else route
            status, headers, body = route if isinstance(route, tuple) else (200, {}, route)
            self.send_response(status)
            for name, value in {"Content-Type": "text/html", **headers}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body.encode() if isinstance(body, str) else body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        site = Site(f"http://127.0.0.1:{server.server_port}")
        # Waits are recorded instead of sat through.
        site.waits = []
        monkeypatch.setattr(fetch.Fetcher, "_wait", lambda _, seconds: site.waits.append(seconds))
        Thread(target=server.serve_forever, args=(0.01,)).start()
        yield site
        server.shutdown()
