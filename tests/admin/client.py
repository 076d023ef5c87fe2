"""A server with its background work, and the admin as a browser's forms reach it."""

import re
from contextlib import contextmanager
from html import unescape

import httpx
from databases import open_store
from faults.processes import until

from tabside.answers.assistant import Assistant
from tabside.routing.state import AppState
from tabside.server.background import BackgroundTasks
from tabside.server.running import in_background
from tabside.settings import WRITER_ROLES

PASSWORD = "a long enough password"
NO_MODELS = dict.fromkeys(WRITER_ROLES, "none")
HOME = "/admin/sites/default"


@contextmanager
def running(data, **options):
    store = open_store(data)
    store.sites.configure(store.sites.ensure("default"), NO_MODELS)
    state = AppState(store, Assistant(store), "default", **options)
    with in_background(state) as url, BackgroundTasks(state).running():
        state.url = url
        yield state
    store.database.close()


class Admin:
    def __init__(self, state, name=None):
        self.state, self.store = state, state.store
        self.http = httpx.Client(base_url=state.url, follow_redirects=True, timeout=120)
        self.csrf = self.value("/admin/login", "csrf") if state.store.accounts.all() else ""
        if name:
            self.post("/admin/login", name=name, password=PASSWORD)
            self.csrf = self.value("/admin", "csrf")

    @property
    def site(self):
        return self.store.sites.get("default")

    @property
    def context(self):
        return self.state.context_of(self.site)

    def value(self, path, field):
        return unescape(re.search(f'name="{field}" value="([^"]*)"', self.http.get(path).text)[1])

    def post(self, path, files=None, **fields):
        url = path if path.startswith("/admin") else HOME + path
        headers = {"Referer": self.state.url + HOME}
        return self.http.post(url, data={"csrf": self.csrf, **fields}, files=files, headers=headers)

    def read(self, path):
        return unescape(self.http.get(HOME + path).raise_for_status().text)

    def settle(self):
        until(lambda: not self.store.jobs.get(self.site).pending)
        return self.store.jobs.get(self.site).result

    def api(self, route, **body):
        return httpx.post(f"{self.state.url}/api/v1/sites/default/{route}", json=body, timeout=60)

    def ask(self, question):
        return self.api("ask", question=question).raise_for_status().json()

    def page_id(self, text):
        return self.store.pages.find(self.site, text)[0].version.id


def said(response):
    """The notices on a page."""
    return unescape(" ".join(re.findall(r'class="notice [^>]*role[^>]*>([^<]*)', response.text)))
