"""Real stores and servers over small sites, with the real encoders."""

import os
import shutil
import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from pathlib import Path

import httpx
import pytest
from databases import database_url, open_store
from mcp import Client, StdioServerParameters

import tabside
from tabside.answers.assistant import Assistant
from tabside.answers.cloud.endpoint import Endpoint
from tabside.index.build import Indexer
from tabside.models import catalogue
from tabside.models.library import prepare
from tabside.routing import preview
from tabside.routing.state import AppState
from tabside.server.running import in_background
from tabside.settings import MODEL_ROLES
from tabside.store.sites import Site
from tabside.store.sources import ContentSource
from tabside.store.store import Store

# Two test processes share the cores, and a thread that waits for a busy core spins.
os.environ["OMP_NUM_THREADS"] = "1"

pytest_plugins = ["website"]
PREVIEW_KEY = "the same on every server, so that one cookie suits them all"
JUDGE_MISSES = pytest.mark.xfail(reason="The shipped judge gets this wrong", raises=AssertionError)
EXAMPLE = Path(tabside.__file__).parent / "example"


def pytest_itemcollected(item):
    if "llama_program" in item.fixturenames:
        item.add_marker("llama")


def pytest_collection_modifyitems(items):
    """Files with slow tests go first, so that the run does not end on one core."""
    slow = {item.path for item in items if item.get_closest_marker("slow")}
    items.sort(key=lambda item: item.path not in slow)


@dataclass
class Served:
    url: str
    store: Store
    site: Site
    folder: Path
    data: Path
    state: AppState

    def post(self, route, **body):
        """As the owner, who has opened the link that the server prints."""
        url, cookies = f"{self.url}/api/v1/sites/default/{route}", self.cookies
        return httpx.post(url, json=body, timeout=120, cookies=cookies)

    @property
    def cookies(self):
        return {preview.LINK_COOKIE: preview.token(self.store)}

    def mcp_client(self, transport):
        """The official client. The legacy protocol keeps sessions, and the newest does not."""
        if transport != "stdio":
            return Client(f"{self.url}/mcp", mode="legacy" if "legacy" in transport else "auto")
        arguments = [
            "-m",
            "tabside",
            "mcp",
            "--database",
            database_url(self.data),
            "--server",
            self.url,
        ]
        return Client(StdioServerParameters(command=sys.executable, args=arguments, env=os.environ))

    def ask(self, question, **more):
        return self.post("ask", question=question, **more).raise_for_status().json()

    def search(self, question, **more):
        return self.post("search", question=question, **more).raise_for_status().json()["passages"]


def lines(page):
    """Each line of a page that was read, after the headings that it stands under."""
    return [
        " > ".join([*section.headings, line])
        for section in page.sections
        for block in section.blocks
        for line in block.lines
    ]


def write_pages(folder, pages):
    for path, text in pages.items():
        file = folder / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, encoding="utf-8")
    return folder


@contextmanager
def served(folder, data, embedding=None, cloud=None, **settings):
    settings = dict.fromkeys(MODEL_ROLES, "none") | settings
    for name in {settings[role] for role in MODEL_ROLES} - {"none"}:
        for profile in catalogue.downloads(name):
            prepare(profile)
    if cloud:
        prepare(catalogue.verifier(catalogue.VERIFIER))
    store = open_store(data)
    store.secrets.put(preview.SECRET_NAME, PREVIEW_KEY)
    site = store.sites.configure(store.sites.ensure("default"), settings)
    Indexer(store, site, embedding).run([ContentSource(str(folder))])
    state = AppState(store, Assistant(store), "default", cloud=cloud)
    with in_background(state) as url:
        yield Served(url, store, site, folder, data, state)
    store.database.close()


@pytest.fixture(scope="session", autouse=True)
def one_ssl_context():
    """Each httpx client would otherwise read the system's certificates again, in 35 ms."""
    with pytest.MonkeyPatch.context() as patch:
        transports = httpx._transports.default
        patch.setattr(transports, "create_ssl_context", cache(transports.create_ssl_context))
        yield


@pytest.fixture
def quick_gguf(monkeypatch):
    """Transformers parses a GGUF file's vocabulary several times, and each takes seconds."""
    import gguf

    read = cache(gguf.GGUFReader)
    monkeypatch.setattr(gguf, "GGUFReader", lambda path: read(str(path)))


@pytest.fixture(scope="session")
def preview_cookie(tmp_path_factory):
    store = Store(tmp_path_factory.mktemp("preview"))
    store.secrets.put(preview.SECRET_NAME, PREVIEW_KEY)
    return {"name": preview.LINK_COOKIE, "value": preview.token(store)}


@pytest.fixture
def write(tmp_path):
    """Writes pages into a folder, the same one each time, and returns it."""
    return lambda pages: write_pages(tmp_path / "site", pages)


@pytest.fixture
def serve(tmp_path):
    """Indexes and serves pages, given by path. Keyword arguments are the site's settings."""
    numbers = count()
    with ExitStack() as stack:

        def start(pages, **settings):
            home = tmp_path / f"server{next(numbers)}"
            folder = write_pages(home / "site", pages)
            return stack.enter_context(served(folder, home / "data", **settings))

        yield start


@pytest.fixture
def host():
    """Serves the owner's site. Fill `files` with path: (content type, text), and set `policy`."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            kind, text = server.files.get(self.path, ("text/plain", ""))
            self.send_response(200)
            self.send_header("Content-Type", f"{kind}; charset=utf-8")
            self.send_header("Content-Security-Policy", server.policy)
            self.end_headers()
            self.wfile.write(text.encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url = f"http://localhost:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="session")
def example_server(tmp_path_factory):
    data = tmp_path_factory.mktemp("example")
    with served(EXAMPLE, data, "minilm-multi", contact="hello@wrenwheel.example") as server:
        yield server


@pytest.fixture(scope="session")
def llama_program():
    """Finds one of llama.cpp's programs by name."""
    path = os.pathsep.join([os.environ["PATH"], f"{sys.prefix}/llama/bin"])
    missing = "llama.cpp is missing. Run `make llama-server`, or pass -m 'not llama'"
    return lambda name: shutil.which(name, path=path) or pytest.fail(missing)


@pytest.fixture(scope="session")
def llama_server(llama_program):
    """llama.cpp's own server with the real SmolLM2-360M, as an owner's cloud model."""
    program = llama_program("llama-server")
    model = prepare(catalogue.writer("smollm2-360m")).folder / "model.gguf"
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = f"--host 127.0.0.1 --port {port} --api-key sesame -c 2048 -np 1 -t 1 --log-disable"
    with subprocess.Popen([program, "-m", model, *options.split()]) as process:
        try:
            while process.poll() is None:
                with suppress(httpx.TransportError):
                    if httpx.get(f"http://127.0.0.1:{port}/health").is_success:
                        break
                time.sleep(0.2)
            assert process.poll() is None
            url = f"http://127.0.0.1:{port}/v1"
            yield Endpoint(url=url, model="smollm2", key="sesame", kind="llama.cpp", review=False)
        finally:
            process.kill()
