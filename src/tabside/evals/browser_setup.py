"""Starts the Tabside server, a host page on another origin and a browser, for an evaluation."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tabside.answers.assistant import Assistant
from tabside.answers.cloud.setup import find_endpoint
from tabside.bundle import require_bundle
from tabside.chromium import launch
from tabside.evals.options import BrowserOptions
from tabside.evals.results import Setup
from tabside.evals.widget_driver import WidgetDriver
from tabside.models import catalogue
from tabside.models.library import prepare
from tabside.routing.state import AppState
from tabside.server.running import in_background
from tabside.settings import MODEL_ROLES, NO_WRITER, OfferedRole
from tabside.store.sites import Site
from tabside.store.store import Store


@contextmanager
def open_widget(
    store: Store, site: Site, setup: Setup, options: BrowserOptions, status: Callable[[str], None]
) -> Iterator[WidgetDriver]:
    """Yields a driver with the panel open, and the consents that `setup` needs already given."""
    require_bundle()
    # Offer no other model, since one cached in a reused browser profile would start by itself.
    writers: dict[OfferedRole, str] = dict.fromkeys(MODEL_ROLES, NO_WRITER)
    languages = [lang for lang, _ in store.pages.languages(site).most_common()]
    cloud = find_endpoint(store) if setup.tier == "cloud" else None
    on_device = setup.tier == "device"
    if on_device and setup.writer:
        writers["cpu_writer" if setup.cpu else "writer"] = setup.writer
        profile = catalogue.writer(setup.writer)
        # The panel offers a model only on a page in one of the model's languages.
        languages = [lang for lang in languages if lang in profile.languages] or languages
    lang = "en" if "en" in languages or not languages else languages[0]

    with (
        in_background(
            AppState(
                store, Assistant(store), site.name, writers=writers, cloud=cloud, for_visitors=False
            )
        ) as server,
        _host_page(server, site, lang) as host,
        launch(options.chromium, options.profile) as browser,
    ):
        if on_device:
            for each in catalogue.with_verifier(profile):
                prepare(each, status)
        if cloud:
            prepare(catalogue.verifier(catalogue.VERIFIER), status)
        status("Opening the panel")
        browser.add_init_script(options.init_script or ";")
        driver = WidgetDriver(browser.pages[0], options)
        driver.open(host)
        if setup.settings.get("privacy") == "device":
            driver.accept_search()
        if cloud:
            driver.accept_model("cloud")
        elif on_device:
            status(f"Starting {profile.label}")
            driver.accept_model("cpu" if setup.cpu else "gpu")
            device = "the CPU" if setup.cpu else f"WebGPU ({driver.adapter or 'unnamed'})"
            options.log(f"{profile.label} is running on {device}.")
        yield driver


@contextmanager
def _host_page(server: str, site: Site, lang: str) -> Iterator[str]:
    page = (
        f'<!doctype html><html lang="{escape(lang)}"><title>Evaluation</title>'
        f'<script src="{server}/tabside.js" data-site="{escape(site.name)}"></script>'
    )

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.send_response(200)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.end_headers()
            self.wfile.write(page.encode())

        def log_message(self, *_: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as host:
        threading.Thread(target=host.serve_forever, args=[0.05], daemon=True).start()
        try:
            # To a browser this is another site than 127.0.0.1, as an owner's would be.
            yield f"http://localhost:{host.server_port}/"
        finally:
            host.shutdown()
