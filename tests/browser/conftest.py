"""A real Chromium visiting a host page that has its own origin and a strict policy."""

import shutil
import threading
from contextlib import contextmanager
from functools import partial
from html import escape
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from chromium_flags import ONE_CORE, SOFTWARE_GPU
from playwright.sync_api import expect, sync_playwright

from tabside.chromium import DISABLED_FEATURES

AXE = Path(__file__).parents[2] / "web/node_modules/axe-core/axe.min.js"
STAR = {"type": "star", "x": 200, "y": 150, "width": 100, "height": 100, "animation": "pulse"}
TEXT = {"type": "text", "x": 400, "y": 400, "width": 300, "height": 60, "text": "Sale"}
SCENE = {
    "items": [
        STAR | {"id": "item_1", "color": "#F1C40F"},
        TEXT | {"id": "item_2", "color": "#111111"},
    ]
}

expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def chromium(tmp_path_factory, preview_cookie):
    with sync_playwright() as playwright:
        # A private profile would have too small a storage quota for a model.
        context = playwright.chromium.launch_persistent_context(
            tmp_path_factory.mktemp("profile"),
            executable_path=shutil.which("chromium"),
            args=[
                "--disable-background-networking",
                "--disable-component-update",
                DISABLED_FEATURES,
                "--enable-blink-features=WebMCP",
                # A software GPU, which the panel refuses unless a test disguises it.
                *SOFTWARE_GPU,
                # Only loopback resolves. Tabside takes shop.test for someone else's site.
                "--host-resolver-rules=MAP shop.test 127.0.0.1, MAP * ~NOTFOUND, "
                "EXCLUDE localhost, EXCLUDE 127.0.0.1",
            ],
            reduced_motion="reduce",
        )
        # The host page is on another site than the panel, so the cookie is partitioned for it.
        cookie = preview_cookie | {"domain": "127.0.0.1", "path": "/"}
        framed = {"sameSite": "None", "secure": True, "partitionKey": "http://localhost"}
        context.add_cookies([cookie, cookie | framed])
        context.add_init_script(ONE_CORE)
        yield context
        context.close()


@pytest.fixture
def page(chromium):
    page = chromium.new_page()
    uncaught = []
    page.on("pageerror", lambda error: uncaught.append(error))
    yield page
    page.close()
    assert uncaught == []


@pytest.fixture
def visit(page, host):
    """`visit(server, color="red")` loads a host page whose script tag has those data attributes."""

    def visit(server, *, html='lang="en"', css="", **data):
        # Each is a new visit, where `page.goto(host.url)` would move on within one.
        for frame in page.frames:
            if frame.url.startswith((host.url, server.url)):
                frame.evaluate("() => { try { sessionStorage.clear() } catch {} }")
        attributes = " ".join(f'data-{name}="{escape(value)}"' for name, value in data.items())
        markup = f"""<!doctype html><html {html}><title>Host</title>
            <meta name="viewport" content="width=device-width">
            <link rel="stylesheet" href="/host.css">
            <script src="{server.url}/tabside.js" {attributes} async></script>
            <main><h1>Host</h1><button>Own button</button></main>"""
        host.files = {"/": ("text/html", markup), "/host.css": ("text/css", css)}
        host.policy = (
            f"default-src 'none'; style-src 'self'; script-src {server.url}; "
            f"frame-src {server.url}; require-trusted-types-for 'script'; trusted-types 'none'"
        )
        page.goto(host.url)
        return Widget(page)

    return visit


class Widget:
    """The widget as a visitor and a host page meet it."""

    def __init__(self, page):
        self.page = page
        self.launcher = page.locator("tabside-widget .launcher")
        self.dialog = page.locator("tabside-widget dialog")
        self.panel = page.frame_locator("tabside-widget iframe").locator("[data-model]")
        self.field = self.panel.get_by_role("textbox")
        self.exchanges = self.panel.get_by_role("article")
        self.last = self.exchanges.last

    def open(self):
        self.launcher.click()
        expect(self.field).to_be_focused()
        return self

    def type(self, question):
        self.field.fill(question)
        self.field.press("Enter")

    def ask(self, question, **options):
        return self.page.evaluate("args => Tabside.ask(...args)", [question, options])

    def button(self, name):
        return self.panel.get_by_role("button", name=name)

    def action(self, name):
        return self.panel.locator(f'[data-action="{name}"]')

    def expect_model(self, status):
        # Long enough to load a model on a busy machine.
        expect(self.panel).to_have_attribute("data-model", status, timeout=60_000)

    def violations(self):
        return violations(self.page)


def violations(page):
    """What axe finds in a page and its frames."""
    found = []
    for frame in page.frames:
        if not frame.evaluate("'axe' in window"):
            frame.evaluate(AXE.read_text())
        options = {"iframes": False, "preload": False, "resultTypes": ["violations"]}
        found += frame.evaluate("async each => (await axe.run(each)).violations", options)
    return [(rule["id"], node["html"]) for rule in found for node in rule["nodes"]]


@pytest.fixture
def static_site():
    """Serves a folder for the length of a `with` block."""

    @contextmanager
    def static_site(folder):
        handler = partial(SimpleHTTPRequestHandler, directory=folder)
        with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
            threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
            try:
                yield f"http://localhost:{server.server_port}"
            finally:
                server.shutdown()

    return static_site


@pytest.fixture
def open_studio(page):
    def open_studio(url, path="/studio"):
        page.goto(url + path)
        page.evaluate("scene => studio.load(scene)", SCENE)
        return Studio(page)

    return open_studio


class Studio:
    def __init__(self, page):
        self.page = page
        self.log = page.get_by_role("log")

    @property
    def scene(self):
        return self.page.evaluate("studio.scene()")

    @property
    def star(self):
        return next(item for item in self.scene["items"] if item["id"] == "item_1")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def point(self, x, y):
        """Where a point of the canvas is on the screen."""
        box = self.page.get_by_role("application").bounding_box()
        return box["x"] + x * box["width"] / 800, box["y"] + y * box["height"] / 600

    def handle(self, name):
        box = self.page.locator(f"[data-handle={name}]").bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def drag(self, start, end):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=4)
        self.page.mouse.up()

    def menu(self, name):
        self.button("File").click()
        self.button(name).click()

    def download(self, name):
        with self.page.expect_download() as download:
            self.menu(name)
        return download.value.path().read_bytes()

    def open_file(self, content):
        with self.page.expect_file_chooser() as chooser:
            self.menu("Open…")
        chooser.value.set_files(
            {"name": "a.json", "mimeType": "application/json", "buffer": content}
        )

    def type(self, command):
        self.page.get_by_role("tab", name="Assistant").click()
        self.page.get_by_role("textbox", name="Command").fill(command)
        self.page.keyboard.press("Enter")

    def violations(self):
        return violations(self.page)
