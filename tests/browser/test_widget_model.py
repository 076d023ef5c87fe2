"""The on-device model: the offer, consent, faults, and the real SmolLM2-135M on the CPU."""

import re

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow

PAGES = {
    "hours.md": "# Opening hours\n\nThe bakery opens at 7 in the morning from Monday to Friday.",
    "bread.md": "# Bread\n\nA sourdough loaf costs 6 euros. We bake it every day.",
}
QUESTION = "How much does a sourdough loaf cost?"
WEIGHTS = re.compile(r"\.gguf")


@pytest.fixture
def server(serve):
    return serve(PAGES, writer="smollm2-135m", cpu_writer="smollm2-135m")


@pytest.fixture
def downloads(page):
    urls = []
    page.on("request", lambda request: urls.append(request.url))
    return lambda: [url for url in urls if WEIGHTS.search(url)]


@pytest.fixture
def gpu(page):
    """Stands in for a physical GPU, which test machines lack. It passes the check, and no more."""
    page.add_init_script(
        """navigator.gpu.requestAdapter = async () => ({
            info: { vendor: "acme", architecture: "one" },
            features: new Set(["shader-f16"]),
            limits: { maxBufferSize: 2 ** 32, maxStorageBufferBindingSize: 2 ** 32 },
        })"""
    )


@pytest.mark.long
def test_a_visitor_without_a_gpu_gets_written_answers_on_the_cpu(page, visit, server, downloads):
    page.add_init_script("navigator.gpu.requestAdapter = async () => null")
    widget = visit(server).open()
    widget.expect_model("unavailable")
    expect(widget.panel.locator(".note")).to_contain_text("no graphics processor")
    widget.action("settings").click()
    expect(widget.action("allow-cpu")).to_contain_text(re.compile(r"\d+ MB"))
    assert downloads() == []

    widget.action("allow-cpu").click()
    expect(widget.panel.get_by_role("progressbar")).to_be_visible()
    widget.expect_model("ready")

    widget.type(QUESTION)
    expect(widget.last).to_contain_text("Writing an answer on your device")
    expect(widget.last).to_contain_text("6 euros")
    widget.action("stop").click()
    expect(widget.last).to_have_attribute("data-state", "done")
    expect(widget.last).to_contain_text("Quoted from this site")
    assert widget.ask("Who won the 1998 World Cup?")["status"] == "not_found"

    # On the next visit the stored model starts by itself, in time for the first question.
    widget = visit(server)
    reply = widget.ask(QUESTION)
    assert reply["tier"] == "device"
    assert "6" in reply["text"]
    expect(widget.last).to_contain_text("Written by AI on your device")
    expect(widget.last.get_by_role("link")).to_contain_text("Bread")
    assert len(downloads()) == 1

    widget.action("settings").click()
    widget.button("Turn off written answers").click()
    widget.expect_model("off")
    expect(widget.action("allow-cpu")).to_have_text("Turn on")
    widget.button("Delete the model").click()
    expect(widget.action("allow-cpu")).to_contain_text("Download")
    assert widget.ask(QUESTION)["tier"] == "quote"


@pytest.mark.parametrize("theme", ["light", "dark"])
@pytest.mark.usefixtures("gpu")
def test_quotes_work_through_a_stalled_and_a_failed_download(page, visit, server, downloads, theme):
    stalled = []
    page.route(WEIGHTS, lambda route: stalled.append(route))
    widget = visit(server, theme=theme).open()
    widget.expect_model("offered")
    expect(widget.panel).to_contain_text(re.compile(r"Download: \d+ MB"))
    assert widget.violations() == []
    widget.action("settings").click()
    expect(widget.panel.locator("[data-adapter]")).to_have_text("acme one")
    assert widget.violations() == []
    assert downloads() == []

    with page.expect_request(WEIGHTS):
        widget.action("accept").click()
    assert widget.ask(QUESTION)["tier"] == "quote"
    assert widget.violations() == []
    widget.button("Cancel").click()
    widget.expect_model("offered")
    stalled[0].abort()

    page.route(WEIGHTS, lambda route: route.fulfill(status=500))
    widget.action("accept").click()
    widget.expect_model("failed")
    expect(widget.panel.locator(".model-card")).to_contain_text("couldn’t be downloaded")
    assert widget.ask(QUESTION)["status"] == "answered"
    assert widget.violations() == []

    # Consent alone starts no download on a later visit, and a refusal is remembered.
    visit(server).open().expect_model("offered")
    widget.button("No thanks").click()
    visit(server).open().expect_model("off")
    assert len(downloads()) == 2


@pytest.mark.usefixtures("gpu")
def test_a_download_follows_the_visitor_until_it_is_cancelled(page, host, visit, server, downloads):
    page.route(WEIGHTS, lambda route: None)
    widget = visit(server).open()
    with page.expect_request(WEIGHTS):
        widget.action("accept").click()
    page.evaluate("Tabside.close()")
    with page.expect_request(WEIGHTS):
        page.goto(host.url)
    expect(widget.dialog).to_be_hidden()

    widget.open().action("settings").click()
    expect(widget.panel.get_by_role("progressbar")).to_be_visible()
    expect(widget.panel.locator(".mode.active")).to_contain_text("Quotes")
    assert widget.violations() == []
    widget.button("Cancel").click()
    expect(widget.panel.locator(".settings")).to_contain_text("The download is cancelled")
    page.goto(host.url)
    widget.expect_model("offered")
    assert len(downloads()) == 2


@pytest.mark.usefixtures("gpu")
def test_the_offer_waits_for_the_server_and_for_a_language_the_model_has(page, visit, server):
    visit(server).open().expect_model("offered")

    def still_preparing(route):
        route.fulfill(json=route.fetch().json() | {"writer": None, "preparing": True})

    page.route("**/config", still_preparing, times=1)
    widget = visit(server, html='lang="fr"').open()
    expect(widget.panel.locator(".note")).to_contain_text("en préparation")
    widget.expect_model("unavailable")
    expect(widget.panel.locator(".note")).to_contain_text("ne parle pas cette langue")
    widget.ask(QUESTION)
    widget.expect_model("offered")


@pytest.mark.usefixtures("gpu")
def test_blocked_storage_breaks_nothing(page, visit, server):
    page.add_init_script(
        """const refuse = () => { throw new DOMException("Blocked", "SecurityError") };
        Object.defineProperty(window, "localStorage", { get: refuse });
        navigator.storage.getDirectory = navigator.storage.estimate = async () => refuse();"""
    )
    widget = visit(server).open()
    widget.expect_model("offered")
    widget.button("No thanks").click()
    widget.expect_model("off")
    widget.action("settings").click()
    assert widget.ask(QUESTION)["status"] == "answered"
