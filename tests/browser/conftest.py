"""A real Chromium visiting a host page that has its own origin and a strict policy."""

import shutil
import threading
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

AXE = Path(__file__).parents[2] / "web/node_modules/axe-core/axe.min.js"

expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def chromium(tmp_path_factory):
    with sync_playwright() as playwright:
        # A private profile would have too small a storage quota for a model.
        context = playwright.chromium.launch_persistent_context(
            tmp_path_factory.mktemp("profile"),
            executable_path=shutil.which("chromium"),
            args=[
                "--disable-background-networking",
                "--disable-component-update",
                # Playwright turns off storage partitioning, which leaves the panel no storage.
                "--disable-features=HttpsUpgrades,MediaRouter,OptimizationHints,Translate",
                # A software GPU, which the panel refuses unless a test disguises it.
                "--enable-unsafe-webgpu",
                "--use-webgpu-adapter=swiftshader",
                # Only loopback resolves. Tabside takes shop.test for someone else's site.
                "--host-resolver-rules=MAP shop.test 127.0.0.1, MAP * ~NOTFOUND, "
                "EXCLUDE localhost, EXCLUDE 127.0.0.1",
            ],
            reduced_motion="reduce",
        )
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
        """What axe finds in the host page and in the panel."""
        found = []
        for frame in self.page.frames:
            frame.evaluate(AXE.read_text())
            found += frame.evaluate("axe.run({iframes: false, preload: false})")["violations"]
        return [(rule["id"], node["html"]) for rule in found for node in rule["nodes"]]
