import json
import os
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest
from browser.conftest import Widget
from playwright.sync_api import expect

from tabside.answers.assistant import Assistant
from tabside.answers.context import SiteContext
from tabside.answers.forms import authorise_form, revoke_form

pytestmark = pytest.mark.slow

FORM = """<h1>Bookings</h1><p>We seat forty guests.</p><h2>Book a table</h2>
<form id="book" action="/sent">
  <label>Name <input name="name"></label> <label>E-mail <input name="email" type="email"></label>
  <label>Room <select name="room"><option value="">
    <option value="in">Inside<option value="out">Garden</select></label>
  <fieldset><legend>Meal</legend><label><input type="radio" name="meal" value="l">Lunch</label>
    <label><input type="radio" name="meal" value="d">Dinner</label></fieldset>
  <label>Notes <textarea name="notes"></textarea></label>
  <label>Password <input name="secret" type="password"></label>
  <label>Card <input name="card"></label>
  <label><input name="consent" type="checkbox">I agree</label>
  <input name="token" type="hidden" value="t">
</form>"""
WISH = "I want to book a table for dinner in the garden. My name is Ana Ruiz, ana@shop.example"
VALUES = {
    "name": "Ana Ruiz",
    "email": "ana@shop.example",
    "room": "out",
    "meal": "d",
    "notes": WISH,
}
UNTOUCHED = {"secret": "", "card": "", "token": "t"}


@pytest.fixture
def site(serve, host, page):
    """`site.show(markup)` makes that the booking page, and opens `start`."""

    def start(**settings):
        server = serve({"book.html": f'<html lang="en">{FORM}'}, **settings)
        store = server.store
        [source] = store.sites.sources(server.site)
        store.sites.save_source(server.site, replace(source, base_url=f"{host.url}/"))
        server.context = SiteContext(store, Assistant(store), server.site, None)
        authorise_form(server.context, store.forms.found(server.site)[0], "Book a table")

        def show(markup=FORM, start="/book.html"):
            head = '<!doctype html><html lang="en"><title>Café</title>'
            head += f'<script src="{server.url}/tabside.js"></script>'
            host.files = {"/": ("text/html", f"{head}<main></main>")}
            host.files["/book.html"] = ("text/html", f"{head}<main>{markup}</main>")
            host.policy = (
                f"default-src 'none'; script-src 'self' {server.url}; frame-src {server.url}"
            )
            page.goto(host.url + start)
            return Widget(page)

        server.show = show
        return server

    return start


def held(page):
    return page.evaluate("Object.fromEntries(new FormData(document.forms[0]))")


def outcome(widget):
    return widget.panel.locator("[data-filled]")


def test_what_the_visitor_said_is_filled_in_after_they_confirm(site, page):
    widget = site().show()
    page.get_by_label("E-mail").fill("work@shop.example")
    before = held(page)
    widget.ask(WISH)
    expect(widget.panel.get_by_role("textbox", name="Name")).to_have_value("Ana Ruiz")
    assert widget.violations() == []
    assert held(page) == before

    widget.action("fill").click()
    expect(outcome(widget)).to_contain_text("Left as it was: E-mail.")
    assert held(page) == VALUES | UNTOUCHED | {"email": "work@shop.example"}
    assert page.url.endswith("/book.html")


def test_details_may_come_later_and_react_may_draw_the_form_on_another_page(site, page, host):
    web = Path(__file__).parents[2] / "web/node_modules"
    command = [web / ".bin/esbuild", Path(__file__).with_name("react_form.js"), "--bundle"]
    script = subprocess.check_output(command, env=os.environ | {"NODE_PATH": str(web)}, text=True)
    widget = site().show('<script src="/app.js"></script>', start="/")
    host.files["/app.js"] = ("text/javascript", script)
    said = ["Can I book a table for dinner, not lunch?", "I'm Ana Ruiz, ana@shop.example"]
    for message in said:
        widget.ask(message)
    widget.panel.get_by_label("Room").select_option("Garden")
    widget.action("fill").click()
    expect(outcome(widget)).to_have_attribute("data-filled", "filled")
    assert json.loads(page.locator("output").inner_text()) == VALUES | {"notes": "\n".join(said)}


def test_nothing_is_filled_in_that_is_not_as_it_was_authorised(site, page):
    server = site()

    def attempt(expected, meanwhile=lambda: None, **shown):
        widget = server.show(**shown)
        before = held(page)
        widget.ask(WISH)
        meanwhile()
        widget.action("fill").click()
        expect(outcome(widget)).to_have_attribute("data-filled", expected)
        assert held(page) == before

    attempt("missing", markup=FORM.replace('type="email"', 'type="password"'))
    attempt("missing", markup=FORM.replace('value="out"', 'value="roof"'))
    attempt("language", markup=FORM.replace("<form", '<form lang="fr"'))
    later = "() => { const now = Date.now(); Date.now = () => now + 11 * 60_000 }"
    attempt("expired", lambda: page.evaluate(later))
    found = server.store.forms.found(server.site)[0]
    attempt("withdrawn", lambda: revoke_form(server.context, found))


def test_a_model_adds_only_what_the_visitor_said(site, llama_server, page):
    widget = site(cloud=llama_server).show().open()
    widget.action("accept").click()
    widget.expect_model("ready")
    with page.expect_response(lambda r: "fill" in (r.request.post_data or ""), timeout=120_000):
        widget.ask("Please book a table under Ana Ruiz, write to ana@shop.example")
    expect(widget.panel.get_by_label("E-mail")).to_have_value("ana@shop.example")
    expect(widget.panel.get_by_role("textbox", name="Name")).to_have_value("Ana Ruiz")
    expect(widget.panel.get_by_label("Room")).to_have_value("")
