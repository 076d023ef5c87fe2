"""The widget as the owner's page meets it: its cost, its isolation and its API."""

import gzip

import httpx
import pytest
from playwright.sync_api import Error, expect

pytestmark = pytest.mark.slow

HOURS = "What are your opening hours?"


def test_the_loader_is_small_and_fetches_nothing(page, visit, example_server):
    assert len(gzip.compress(httpx.get(f"{example_server.url}/tabside.js").content)) <= 5000
    urls = []
    page.on("request", lambda request: urls.append(request.url))
    expect(visit(example_server).launcher).to_be_visible()
    page.wait_for_load_state("networkidle")
    ours = [url for url in urls if url.startswith(example_server.url)]
    assert ours == [f"{example_server.url}/tabside.js"]


def test_the_first_quote_costs_at_most_60_kb(page, visit, example_server):
    page.route("**", lambda route: route.continue_())  # Routing turns the HTTP cache off.
    requests, complaints = [], []
    page.on("request", lambda request: requests.append(request))
    page.on("console", lambda message: complaints.append(message.text))
    assert visit(example_server).ask(HOURS)["status"] == "answered"
    sizes = [request.sizes() for request in requests if request.url.startswith(example_server.url)]
    cost = sum(size["responseBodySize"] + size["responseHeadersSize"] for size in sizes)
    assert 20_000 < cost <= 60_000
    assert complaints == []


def test_styles_and_keys_stay_on_their_own_side(page, visit, example_server):
    css = """* { color: red !important; opacity: 0.5 !important; transform: scale(1) !important }
        html { font-size: 40px; transform: none !important; opacity: 1 !important }
        button { width: 300px; background: red }"""
    widget = visit(example_server, css=css, color="#004400")
    expect(widget.launcher).to_have_css("background-color", "rgb(0, 68, 0)")
    expect(page.locator("tabside-widget")).to_have_css("opacity", "1")
    assert widget.launcher.bounding_box() == {"x": 1204, "y": 644, "width": 56, "height": 56}
    assert page.evaluate("document.styleSheets.length + document.adoptedStyleSheets.length") == 1

    page.evaluate("keys = []; addEventListener('keydown', event => keys.push(event.key), true)")
    widget.open()
    page.keyboard.type("k/")
    expect(widget.field).to_have_value("k/")
    assert page.evaluate("keys") == []


def test_calls_before_the_panel_loads_are_answered_in_order(page, visit, example_server):
    widget = visit(example_server)
    sent = []
    page.on(
        "request",
        lambda request: request.url.endswith("/ask") and sent.append(request.post_data_json),
    )
    questions = [HOURS, "Who won the 1998 World Cup?"]
    first, second = page.evaluate("all => Promise.all(all.map(q => Tabside.ask(q)))", questions)
    assert (first["status"], first["tier"], second["status"]) == ("answered", "quote", "not_found")
    assert first["sources"][0]["url"].startswith(f"{example_server.url}/")
    assert sent[1]["history"] == [{"question": HOURS, "answer": first["text"]}]
    expect(widget.exchanges.locator(".question")).to_have_text(questions)

    widget.ask("Horario", history=[], lang="es")
    assert (sent[2]["history"], sent[2]["lang"]) == ([], "es")
    page.evaluate("Tabside.close()")
    expect(widget.dialog).to_be_hidden()
    page.evaluate("document.body.replaceWith(document.createElement('body')); Tabside.open()")
    expect(widget.exchanges).to_have_count(3)


@pytest.mark.parametrize(
    ("question", "cause"), [(" ", "some text"), (None, "a string"), ("long " * 5000, "question")]
)
def test_a_bad_question_rejects_and_the_next_is_answered(visit, example_server, question, cause):
    widget = visit(example_server)
    with pytest.raises(Error, match=f"(?i)Tabside: .*{cause}"):
        widget.ask(question)
    assert widget.ask(HOURS)["status"] == "answered"


def test_an_unknown_site_is_reported_and_can_be_retried(page, visit, example_server):
    widget = visit(example_server, site="missing")
    with pytest.raises(Error, match='a site named "missing"'):
        widget.ask(HOURS)
    expect(page.get_by_role("alert")).to_contain_text("could not be loaded")
    assert widget.violations() == []
    page.evaluate("document.scripts[0].dataset.site = 'default'")
    page.get_by_role("button", name="Try again").click()
    expect(widget.field).to_be_focused()


def test_an_origin_works_only_once_it_is_allowed(visit, serve, example_server, host):
    host.url = f"http://shop.test:{host.server_port}"
    with pytest.raises(Error, match=f"allows {host.url}"):
        visit(example_server).ask(HOURS)
    server = serve({"hours.md": "# Opening hours\n\nWe are open from 9 to 5."}, origins=[host.url])
    assert visit(server).ask(HOURS)["status"] == "answered"


def test_only_the_panel_can_complete_the_handshake(page, visit, example_server):
    widget = visit(example_server)
    reply = page.evaluate(
        """question => {
            const reply = Tabside.ask(question);
            const { port1, port2 } = new MessageChannel();
            port1.onmessage = ({ data }) => port1.postMessage({ type: "reply", id: data.id });
            postMessage("tabside:hello", "*", [port2]);
            return reply;
        }""",
        HOURS,
    )
    expect(widget.panel.get_by_role("status")).to_contain_text(reply["text"])


def test_the_panel_obeys_only_its_port(page, visit, example_server):
    widget = visit(example_server).open()
    page.locator("iframe").evaluate(
        "frame => frame.contentWindow.postMessage({type: 'ask', id: 1, question: 'Hello'}, '*')"
    )
    widget.ask(HOURS)
    expect(widget.exchanges).to_have_count(1)
