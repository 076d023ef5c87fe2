import httpx
import pytest
from starlette.testclient import TestClient

from tabside.answers.assistant import Assistant
from tabside.routing.state import AppState
from tabside.server.app import create_app

PAGES = {"hours.md": "# Hours\n\nThe workshop opens at nine on Saturdays."}
CONFIG = "/api/v1/sites/default/config"
PREFLIGHT = {
    "Access-Control-Request-Method": "POST",
    "Access-Control-Request-Headers": "content-type",
}


@pytest.fixture
def server(serve):
    return serve(PAGES, origins=["https://shop.example"])


@pytest.mark.parametrize(
    "origin", ["http://localhost:3000", "http://127.0.0.1:5173", "https://shop.example"]
)
def test_loopback_and_listed_origins_may_call(server, origin):
    url = f"{server.url}/api/v1/sites/default/ask"
    preflight = httpx.options(url, headers={"Origin": origin} | PREFLIGHT)
    assert preflight.status_code == 200
    assert preflight.headers["Access-Control-Allow-Origin"] == origin
    reply = httpx.post(url, json={"question": "When do you open?"}, headers={"Origin": origin})
    assert (reply.status_code, reply.headers["Access-Control-Allow-Origin"]) == (200, origin)


@pytest.mark.parametrize("origin", ["https://other.example", "http://localhost.example", "null"])
def test_other_origins_are_told_how_to_be_added(server, origin):
    reply = httpx.get(server.url + CONFIG, headers={"Origin": origin})
    assert reply.status_code == 403
    assert "tabside settings origins" in reply.json()["detail"]
    assert "Access-Control-Allow-Origin" not in reply.headers
    preflight = httpx.options(server.url + CONFIG, headers={"Origin": origin} | PREFLIGHT)
    assert "Access-Control-Allow-Origin" not in preflight.headers


@pytest.mark.parametrize("encoding", ["gzip", "identity"])
def test_an_unchanged_static_file_is_not_sent_again(server, encoding):
    url, headers = f"{server.url}/static/actions.js", {"Accept-Encoding": encoding}
    first = httpx.get(url, headers=headers)
    assert first.headers.get("Content-Encoding", "identity") == encoding
    assert first.headers["Content-Type"].startswith("text/javascript")
    assert "createAssistant" in first.text
    again = httpx.get(url, headers=headers | {"If-None-Match": first.headers["ETag"]})
    assert (again.status_code, again.content) == (304, b"")


def test_only_visitors_from_elsewhere_are_rate_limited(server):
    app = create_app(AppState(server.store, Assistant(server.store), "default"))

    def replies(address):
        # The client calls the application in this process; the address is only a label.
        client = TestClient(app, client=(address, 1))
        return [client.get(CONFIG) for _ in range(250)]

    assert {reply.status_code for reply in replies("127.0.0.1")} == {200}
    first, *_, last = replies("203.0.113.9")
    assert (first.status_code, last.status_code) == (200, 429)
    assert int(last.headers["Retry-After"]) > 0


@pytest.mark.slow
def test_only_allowed_origins_may_frame_the_panel(server):
    policy = httpx.get(f"{server.url}/panel").headers["Content-Security-Policy"]
    ancestors = policy.partition("frame-ancestors ")[2].split()
    assert "https://shop.example" in ancestors
    assert "*" not in ancestors
    for path in ("panel.html", "panel.html/", "..%2Fsettings.py"):
        assert httpx.get(f"{server.url}/static/{path}").status_code == 404
