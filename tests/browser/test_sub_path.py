"""The whole server under a path: mounted in another application, or behind a proxy."""

import re

import httpx
import pytest
import uvicorn
from admin.client import PASSWORD
from browser.conftest import Widget
from fastapi import FastAPI
from fastapi.responses import HTMLResponse
from playwright.sync_api import expect

import tabside
from tabside.network import on_loopback
from tabside.routing.state import AppState
from tabside.server.running import in_background
from tabside.store.store import Store

pytestmark = pytest.mark.slow

PAGES = {f"docs/{n}.0/limits.md": f"# Limits\n\nA ferry carries up to {n}0 cars." for n in (1, 2)}
CARS = "How many cars does a ferry carry?"


@pytest.fixture
def site(tmp_path, write):
    with tabside.Site(tmp_path / "data") as site:
        site.index(write(PAGES))
        site.configure(writer="none", mobile_writer="none", cpu_writer="none")
        yield site


@pytest.fixture
def origin(site, page):
    """Nothing may be asked for outside the mount but the application's own pages."""
    app, strays = FastAPI(), []
    app.mount("/ask", site.app())

    @app.get("/{path:path}")
    def own_page(path: str):
        if not path.startswith(("docs/", "favicon")):
            strays.append(path)
        return HTMLResponse(
            '<!doctype html><html lang="en"><script src="/ask/tabside.js"></script>'
        )

    with on_loopback(uvicorn.Server(uvicorn.Config(app, log_config=None))) as url:
        yield url
    assert strays == []


def test_the_widget_answers_from_the_version_being_read_and_links_to_it(page, origin):
    sent = []
    page.on("request", lambda r: r.url.endswith("/default/ask") and sent.append(r.post_data_json))
    page.goto(f"{origin}/docs/1.0/secret")
    widget = Widget(page).open()
    reply = widget.ask(CARS)
    assert "10 cars" in reply["text"]
    assert "10 cars" in httpx.get(reply["sources"][0]["url"]).text
    page.evaluate("history.pushState(null, '', '/docs/2.0/')")
    assert "20 cars" in widget.ask(CARS, history=[])["text"]
    assert [each["page"] for each in sent] == ["/docs/1.0/", "/docs/2.0/"]


def test_the_admin_studio_and_front_page_keep_the_path(page, origin, site):
    token = Store(site.data).secrets.issue("setup")
    page.goto(f"{origin}/ask/admin/setup?token={token}")
    page.fill("#name", "ana")
    page.fill("#password", PASSWORD)
    page.get_by_role("button", name="Create the account").click()
    page.get_by_role("link", name="default").click()
    expect(page.locator("main")).to_contain_text(f'src="{origin}/ask/tabside.js')

    waiting, seen = ["/ask/", "/ask/admin", "/ask/studio", "/ask/doctor"], set()
    while waiting:
        seen.add(path := waiting.pop())
        assert page.goto(origin + path).ok, path
        links = re.findall(r' (?:href|action|src)="(/[^"?#]*)', page.content())
        assert [link for link in links if not link.startswith("/ask/")] == [], path
        shown = page.locator("a[href^='/ask/admin']").evaluate_all(
            "all => all.map(a => a.pathname)"
        )
        waiting = [*{*waiting, *(each for each in shown if not each.endswith(".csv"))} - seen]
    assert len(seen) > 15

    page.goto(f"{origin}/ask/admin/sites/default/cards")
    expect(page.locator("[aria-current]")).to_have_text("Cards")
    page.get_by_role("button", name="Sign out").click()
    expect(page).to_have_url(f"{origin}/ask/admin/login")


def test_mcp_works_without_start_up_events(origin):
    call = {"name": "search_site", "arguments": {"question": CARS}}
    body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
    reply = httpx.post(f"{origin}/ask/mcp", json=body, headers={"Accept": "application/json"})
    assert "/ask/pages/1/docs/2.0/limits.md" in reply.text


@pytest.mark.parametrize("arrives_at", ["/ask", ""])
def test_a_proxy_may_pass_the_path_on_or_take_it_off(serve, arrives_at):
    server = serve(PAGES)
    with in_background(
        AppState(server.store, server.state.assistant, "default", root="/ask")
    ) as url:
        reply = httpx.post(f"{url}{arrives_at}/api/v1/sites/default/ask", json={"question": CARS})
        assert reply.json()["sources"][0]["url"].startswith("/ask/pages/1/")
        assert (
            httpx.get(f"{url}{arrives_at}/admin").headers["location"].startswith("/ask/admin/login")
        )
        assert httpx.get(f"{url}/ask").headers["location"] == "/ask/"
