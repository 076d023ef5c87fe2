"""The owner's path, with a tiny model in the owner's browser."""

import re

import pytest
from admin.client import PASSWORD, running
from browser.conftest import Widget, violations
from engines.tiny_llama import parrot
from playwright.sync_api import expect

pytestmark = pytest.mark.slow

PAGE = "<!doctype html><html lang=en><title>{0}</title><main><h1>{0}</h1><p>{1}</main>{2}"


def test_from_set_up_to_a_closed_gap(chromium, page, host, tmp_path):
    def go(name):
        assert violations(page) == []
        page.get_by_role("link", name=name, exact=True).click()

    def submit(button, **fields):
        for name, value in fields.items():
            page.locator(f"#{name}").fill(value)
        page.get_by_role("button", name=button, exact=True).click()

    def publish(snippet):
        link = "<nav><a href='/hours'>Hours</a></nav>"
        host.files = {
            "/": (
                "text/html",
                PAGE.format("Bread", "A sourdough loaf costs 6 euros.", link + snippet),
            ),
            "/hours": ("text/html", PAGE.format("Hours", "The bakery opens at 7.", "")),
        }

    def arrive():
        tab.goto(host.url)
        tab.evaluate("Tabside.open()")
        return Widget(tab)

    host.policy = ""
    with running(tmp_path) as server, chromium.new_page() as tab:
        page.bring_to_front()
        page.goto(f"{server.url}/admin/setup?token={server.store.secrets.issue('setup')}")
        assert violations(page) == []
        submit("Create the account", name="ana", password=PASSWORD)
        submit("Add the site", title="The Bakery", name="bakery")
        # The admin lists a model of the owner's own only once a command has set it.
        model = parrot(tmp_path, "A sourdough loaf costs 6 euros.")
        server.store.sites.configure(server.store.sites.get("bakery"), {"cpu_writer": model})
        go("Settings")
        for role in ("writer", "mobile_writer"):
            page.locator(f"#{role}").select_option("none")
        page.locator("#cpu_writer").select_option(model)
        page.get_by_label("Keep unanswered questions").check()
        submit("Save the settings", color="#aa3311", welcome="Ask us about bread.")
        go("Overview")
        publish(page.locator(".copyable code").inner_text())
        go("Sources")
        submit("Add and index", location=host.url)
        expect(page.get_by_text(re.compile("Finished .* 2 new"))).to_be_visible(timeout=60_000)

        widget = arrive()
        expect(widget.launcher).to_have_css("background-color", "rgb(170, 51, 17)")
        expect(widget.panel).to_contain_text("Ask us about bread.")
        expect(widget.panel).to_contain_text("Unanswered questions are kept")
        assert widget.ask("How much does a sourdough loaf cost?")["tier"] == "quote"
        widget.action("settings").click()
        expect(widget.action("allow-cpu")).to_have_count(0)

        page.bring_to_front()
        go("Go live")
        go("Test")
        activate = page.get_by_role("button", name="Activate written answers")
        expect(activate).to_be_disabled()
        submit("Run the test", questions="How much does a sourdough loaf cost?")
        expect(activate).to_be_enabled(timeout=90_000)
        for stage in ("Search", "Evidence", "Draft", "Verdict", "Timings"):
            expect(page.get_by_role("term").filter(has_text=stage).first).to_be_visible()
        assert violations(page) == []
        activate.click()
        checked = page.get_by_role("list", name="Checked pages").get_by_role("listitem")
        expect(checked).to_contain_text(["It loads the widget", "It has no Tabside script"])

        tab.bring_to_front()
        widget = arrive()
        widget.button("Helpful").first.click()
        widget.type("Is there parking? Tell me at ana@shop.example")
        expect(widget.last).to_contain_text("This question was kept")
        widget.action("settings").click()
        expect(widget.action("allow-cpu")).to_be_visible()

        page.bring_to_front()
        go("Gaps")
        go("Write a card")
        expect(page.locator("#question")).to_have_value("Is there parking? Tell me at [e-mail]")
        submit(
            "Publish", question="Is there parking?", answer="There are four spaces behind the shop."
        )
        assert widget.ask("Is there parking?")["text"] == "There are four spaces behind the shop."

        page.bring_to_front()
        go("Go live")
        expect(page.locator("[data-role=cpu_writer] .badge")).to_have_text("Live")
        go("Overview")
        expect(page.get_by_role("definition")).to_have_text(["3", "67%", "100%", "3"])
        page.set_viewport_size({"width": 360, "height": 700})
        for name in (
            "Sources",
            "Pages",
            "Cards",
            "Forms",
            "Settings",
            "History",
            "Accounts",
            "All sites",
        ):
            go(name)
            assert page.evaluate("document.documentElement.scrollWidth") <= 360
