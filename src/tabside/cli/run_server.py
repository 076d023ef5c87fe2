"""Runs the server in this process until it is stopped, for `serve`, `demo` and `studio`."""

import os
import signal
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from tabside.admin.routes.sign_in import SETUP_SECRET
from tabside.admin.settings import configure
from tabside.admin.sources import plan_source
from tabside.answers.assistant import Assistant
from tabside.answers.cloud.endpoint import Endpoint
from tabside.bundle import require_bundle
from tabside.cli.common import site_context, warn
from tabside.cli.console import out
from tabside.cli.startup import Startup
from tabside.content.sources.read import locate
from tabside.models import catalogue
from tabside.network import address, listen
from tabside.routing import preview
from tabside.routing.state import AppState
from tabside.server.running import web_server
from tabside.store.store import Store

# How long to wait for an indexing job to release its site, so another server can resume it.
_HANDOVER_SECONDS = 5


def run_server(
    data: Path,
    database: str | None,
    site: str,
    host: str,
    port: int,
    changes: dict[str, str],
    source: str | None = None,
    embedding: str | None = None,
    page: str = "",
    roots: Sequence[Path] = (),
    cdn: str = "",
    root: str = "",
) -> None:
    require_bundle()
    location = locate(source) if source is not None else None
    if embedding:
        catalogue.embedder(embedding)
    cloud = Endpoint.from_environment()
    with listen(host, port) as listener:
        store = Store(data, database)
        warn(configure(site_context(store, store.sites.ensure(site)), changes))
        stored_site = store.sites.get(site)
        sources = [plan_source(store, stored_site, location, {}, None)] if location else []
        state = AppState(
            store,
            Assistant(store),
            site,
            warming_up=True,
            preparing_writers=True,
            cloud=cloud,
            roots=(*roots,),
            cdn=cdn,
            root=root,
        )
        server = web_server(state)

        def stop_server() -> None:
            server.should_exit = True

        url = address(listener) + root
        startup = Startup(state, stored_site, sources, embedding, stop_server)
        out.print(f"Tabside is at {url}/{page}", style="bold")
        link = f"{url}/try/{preview.token(store)}" + (page and f"?page={page}")
        out.print(f"To try it with the models that are not activated yet, open {link}")
        if not page:
            out.print(f"Studio is at {url}/studio")
            setup = (
                "" if store.accounts.all() else f"/setup?token={store.secrets.issue(SETUP_SECRET)}"
            )
            verb = "Set up the admin" if setup else "The admin is"
            out.print(f"{verb} at {url}/admin{setup}")
        if cloud:
            out.print(f"The cloud model is {cloud.model}, for {cloud.daily_tokens:,} tokens a day.")
        with startup.shown():
            threading.Thread(target=startup.run, daemon=True).start()
            # Uvicorn raises the signal again once it has drained.
            signal.signal(signal.SIGTERM, signal.default_int_handler)
            with suppress(KeyboardInterrupt):
                server.run([listener])
            for thread in startup.threads[:1]:
                thread.join(_HANDOVER_SECONDS)
    if startup.fatal:
        raise startup.fatal
    # A model may still be running in another thread, which would break a normal shutdown.
    os._exit(0)
