"""The relay, against llama.cpp's own server."""

import json
import socket
from datetime import UTC, datetime

import httpx
import pytest
from starlette.testclient import TestClient

from tabside import TabsideError
from tabside.answers.assistant import Assistant
from tabside.answers.cloud.endpoint import Endpoint
from tabside.routing.state import AppState
from tabside.server.app import create_app

pytestmark = pytest.mark.slow

PAGES = {"hours.md": "# Hours\n\nThe workshop opens at nine on Saturdays."}
PROMPT = {
    "messages": [{"role": "user", "content": "What is the capital of France?"}],
    "max_tokens": 12,
}


def spent(server):
    return server.store.spend.on(datetime.now(UTC).date())


def test_a_prompt_is_relayed_and_its_tokens_are_counted(serve, llama_server):
    server = serve(PAGES, cloud=llama_server)
    reply = server.post("cloud", **PROMPT).raise_for_status().json()
    assert "Paris" in reply["text"]
    assert spent(server) == reply["prompt_tokens"] + reply["output_tokens"]
    assert "sesame" not in httpx.get(f"{server.url}/api/v1/sites/default/config").text


def test_the_server_verifies_a_cloud_draft_and_nothing_else(serve, llama_server):
    claim = {"context": "When?", "evidence": ["# Hours", "We shut at six.", "We open at nine."]}
    server = serve(PAGES, cloud=llama_server)
    true, false = (
        server.post("verify", text=f"We open at {hour}.", **claim).json()
        for hour in ("nine", "six")
    )
    assert true["score"] > 1 > false["score"]
    assert max(true["marks"]) == true["marks"][2]
    assert server.post("verify", text="a" * 30_000, **claim).status_code == 413
    assert serve(PAGES).post("verify", text="We open.", **claim).status_code == 404


def test_a_schema_or_a_grammar_is_followed(serve, llama_server):
    server = serve(PAGES, cloud=llama_server)
    assert server.post("cloud", **PROMPT, grammar='root ::= "Lyon"').json()["text"] == "Lyon"
    text = server.post("cloud", **PROMPT, json_schema={"type": "boolean"}).json()["text"]
    assert json.loads(text) in (True, False)


@pytest.mark.parametrize(
    ("change", "status", "complaint"),
    [
        ({"model": "another"}, 422, "model: Extra inputs"),
        ({"max_tokens": 5000}, 422, "max_tokens"),
        ({"messages": [{"role": "user", "content": "a" * 30_000}]}, 413, "conversation is longer"),
    ],
)
def test_a_visitor_cannot_choose_the_model_or_the_size(
    serve, llama_server, change, status, complaint
):
    server = serve(PAGES, cloud=llama_server)
    reply = server.post("cloud", **PROMPT | change)
    assert (reply.status_code, spent(server)) == (status, 0)
    assert complaint in reply.json()["detail"]


def test_the_daily_budget_is_never_passed(serve, llama_server):
    server = serve(PAGES, cloud=llama_server.model_copy(update={"daily_tokens": 350}))
    replies = [server.post("cloud", **PROMPT) for _ in range(6)]
    assert (replies[0].status_code, replies[-1].status_code) == (200, 429)
    assert "budget" in replies[-1].json()["detail"]
    assert spent(server) <= 350


def test_a_visitor_is_rate_limited(serve, llama_server):
    server = serve(PAGES)
    store = server.store
    no_budget = llama_server.model_copy(update={"daily_tokens": 0})
    app = create_app(AppState(store, Assistant(store), "default", cloud=no_budget))
    # The client calls the application in this process; the address is only a label.
    client = TestClient(app, client=("203.0.113.9", 1), cookies=server.cookies)
    *_, last = [client.post("/api/v1/sites/default/cloud", json=PROMPT) for _ in range(45)]
    assert "cloud requests a minute" in last.json()["detail"]


def test_a_wrong_key_or_a_dead_endpoint_costs_nothing_and_shows_no_secret(serve, llama_server):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        dead = f"http://127.0.0.1:{silent.getsockname()[1]}/v1"
        for url, complaint in ((llama_server.url, "HTTP 401"), (dead, "could not be reached")):
            server = serve(PAGES, cloud=Endpoint(url=url, model="any", key="wrong-secret"))
            reply = server.post("cloud", **PROMPT)
            assert (reply.status_code, spent(server)) == (502, 0)
            assert complaint in reply.text
            assert "secret" not in reply.text


def test_a_half_made_set_up_names_the_variable(monkeypatch):
    monkeypatch.setenv("TABSIDE_CLOUD_URL", "http://127.0.0.1:1/v1")
    with pytest.raises(TabsideError, match="TABSIDE_CLOUD_MODEL: It must be set"):
        Endpoint.from_environment()
