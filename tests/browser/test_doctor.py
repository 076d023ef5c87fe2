"""The doctor's page runs the engines' suite on wllama, with the real SmolLM2-135M."""

import subprocess
from pathlib import Path

import pytest
from browser.conftest import violations
from playwright.sync_api import expect

pytestmark = pytest.mark.slow

PAGES = {"a.md": "# Bread\n\nA sourdough loaf costs 6 euros."}


@pytest.mark.long
def test_anyone_can_run_the_suite_on_their_device(page, serve):
    page.goto(serve(PAGES, writer="smollm2-135m", cpu_writer="smollm2-135m").url + "/doctor")
    expect(page.get_by_text("only a software renderer").first).to_be_visible()
    expect(page.locator("[data-place=gpu] button").last).to_be_disabled()
    card = page.locator("[data-place=cpu]")
    expect(card).to_contain_text("145 MB to download")
    card.get_by_role("button").click()
    expect(card).to_contain_text("Rejects once it is closed", timeout=300_000)
    assert [text for text in card.locator("li").all_inner_texts() if "Passed" not in text] == []
    expect(card).to_contain_text("tokens a second")
    assert violations(page) == []


def test_a_site_without_a_model_says_so(page, serve):
    page.goto(serve(PAGES, writer="none").url + "/doctor")
    expect(page.get_by_text("no general model to try")).to_be_visible()


def test_the_browsers_own_model_is_offered_first(page, serve, visit, open_studio):
    """It is a stand-in, whose counting no check passes."""
    root = Path(__file__).parents[2]
    command = [
        root / "web/node_modules/.bin/esbuild",
        "--bundle",
        "tests/engines/stand_ins/prompt-api.js",
    ]
    page.add_init_script(subprocess.check_output(command, cwd=root, text=True))
    server = serve(PAGES, writer="smollm2-135m", cpu_writer="smollm2-135m")
    widget = visit(server).open()
    expect(widget.action("accept")).to_have_text("Download")
    widget.action("accept").click()
    widget.expect_model("ready")

    studio = open_studio(server.url)
    studio.page.get_by_role("tab", name="Assistant").click()
    expect(page.get_by_label("Model", exact=True)).to_have_value("browser")
