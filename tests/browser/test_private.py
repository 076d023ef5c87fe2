"""`privacy = device`, with the real encoders in the browser's worker."""

import re

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow

PAGES = {
    "hours.md": "# Opening hours\n\nThe bakery opens at 7:00 from Monday to Friday.",
    "bread.md": "# Bread\n\nA sourdough loaf costs €6. A baguette costs €2.",
}
QUESTION = "How much does a sourdough loaf cost?"
WORKER = "**/encoders.worker.js"


@pytest.fixture
def server(serve):
    return serve(PAGES, privacy="device")


@pytest.fixture
def traffic(page):
    """Everything that the page, its frames and its workers send."""
    sent = []

    def record(request):
        sent.append(f"{request.url} {request.headers} {request.post_data}".lower())

    page.context.on("request", record)
    yield sent
    page.context.remove_listener("request", record)


@pytest.fixture
def gpu(page):
    """Passes the software adapter off as a physical one, so that WebGPU's path really runs."""
    page.add_init_script("Object.defineProperty(GPUAdapter.prototype, 'info', { get: () => ({}) })")

    def one_reference(route):
        models = route.fetch().json()
        del models["embedder"]["references"][1:]
        route.fulfill(json=models)

    # The software GPU takes about ten seconds for each.
    page.route("**/search-models", one_reference)


def tamper(page, script):
    """Injects a fault: runs a script at the start of the first worker."""

    def prefixed(route):
        route.fulfill(response=(real := route.fetch()), body=script + real.text())

    page.route(WORKER, prefixed, times=1)


def accept(widget):
    widget.action("accept-search").click()
    expect(widget.panel).to_have_attribute("data-search", "ready", timeout=120_000)
    return widget


def test_it_asks_before_the_download_and_sends_no_word(visit, server, traffic):
    widget = visit(server).open()
    expect(widget.panel).to_contain_text(re.compile(r"Download: \d+ MB"))
    widget.type(QUESTION)
    expect(widget.last).to_contain_text("Waiting for the search model")
    assert widget.violations() == []
    assert not [each for each in traffic if ".onnx" in each or "candidates" in each]

    accept(widget)
    expect(widget.last).to_contain_text("€6")
    assert "€2" in widget.ask("And a baguette?")["text"]
    assert widget.ask("Who discovered penicillin?")["status"] == "not_found"
    assert sum("/candidates" in each for each in traffic) == 3
    assert not re.search("sourdough|loaf|baguette|penicillin|discovered", " ".join(traffic))

    # The models are stored, so the next visit neither asks nor downloads.
    traffic.clear()
    assert "€6" in visit(server).ask(QUESTION)["text"]
    assert not [each for each in traffic if ".onnx" in each]


def test_no_question_is_sent_while_the_setting_is_unknown(page, visit, server, traffic):
    page.route("**/config", lambda route: route.fulfill(status=500))
    widget = visit(server).open()
    widget.type(QUESTION)
    expect(widget.last).to_have_attribute("data-state", "failed")
    assert "sourdough" not in " ".join(traffic)


def test_it_replies_as_the_server_does(visit, serve):
    """With the multilingual models. test_parity.py asks many more questions, but not in wasm."""
    asked = [
        ("When do you open?", []),
        ("How much is it?", [{"question": "Do you sell a baguette?", "answer": ""}]),
        ("¿Cuánto cuesta el reparto?", []),
        ("¿Cuál es la capital de Perú?", []),
    ]
    pages = PAGES | {
        "reparto.md": "# Reparto\n\nEl reparto a domicilio cuesta 3 € en toda la ciudad."
    }
    server = serve(pages, embedding="minilm-multi", privacy="device")
    widget = accept(visit(server).open())
    for question, history in asked:
        here, there = widget.ask(question, history=history), server.ask(question, history=history)
        for field in ("status", "lang", "follow_up", "text"):
            assert here[field] == there[field], question


def test_stop_ends_a_search_and_the_next_one_works(page, visit, server):
    widget = accept(visit(server).open())
    page.route("**/candidates", lambda route: None, times=1)
    with page.expect_request("**/candidates"):
        widget.type(QUESTION)
    widget.action("stop").click()
    expect(widget.last).to_have_attribute("data-state", "stopped")
    assert "€6" in widget.ask(QUESTION)["text"]


def test_a_device_that_computes_other_vectors_says_so(page, visit, server):
    def other_vectors(route):
        models = route.fetch().json()
        models["embedder"]["references"][3]["vector"].reverse()
        route.fulfill(json=models)

    page.route("**/search-models", other_vectors)
    widget = visit(server).open()
    widget.action("accept-search").click()
    expect(widget.panel).to_contain_text("computes the search model wrongly", timeout=120_000)


@pytest.mark.usefixtures("gpu")
@pytest.mark.long
def test_webgpu_matches_the_server_and_its_loss_leaves_quotes(page, visit, server, traffic):
    tamper(
        page,
        """{ const request = GPUAdapter.prototype.requestDevice;
        GPUAdapter.prototype.requestDevice = async function (...options) {
            return (self.device = await request.apply(this, options));
        }; }""",
    )
    widget = accept(visit(server).open())
    assert "€6" in widget.ask(QUESTION)["text"]
    assert [each for each in traffic if "asyncify" in each]
    expect(widget.panel.locator(".note")).not_to_contain_text("processor")

    [worker] = page.workers
    worker.evaluate("device.destroy()")
    expect(widget.panel.locator(".note")).to_contain_text("The graphics processor stopped")
    assert "7:00" in widget.ask("When does the bakery open?")["text"]


@pytest.mark.usefixtures("gpu")
@pytest.mark.long
def test_a_gpu_that_gives_noise_is_left_for_wasm(page, visit, server):
    tamper(
        page,
        """{ const post = postMessage;
        self.postMessage = (outcome) => { outcome.values?.reverse(); post(outcome); }; }""",
    )
    widget = accept(visit(server).open())
    expect(widget.panel.locator(".note")).to_contain_text("gave wrong results")
    assert "€6" in widget.ask(QUESTION)["text"]
