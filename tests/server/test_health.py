"""The server says when it cannot answer, and spends nothing on clients that have gone."""

import socket
import threading

import httpx
import pytest
from faults.processes import until
from sqlalchemy import text

from tabside.answers.assistant import Assistant
from tabside.routing import search_limiter
from tabside.server import slow_clients

PAGES = {"hours.md": "# Hours\n\nWe open at nine."}
ASK = (
    b"POST /api/v1/sites/default/ask HTTP/1.1\r\nHost: localhost\r\n"
    b'Content-Type: application/json\r\nContent-Length: 19\r\n\r\n{"question":"open"}'
)


def connect(server):
    return socket.create_connection(("127.0.0.1", httpx.URL(server.url).port), timeout=10)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        ("ALTER TABLE passages RENAME TO lost", "no such table"),
        ("UPDATE indexes SET profile = '/no/such/model'", "/no/such/model"),
    ],
)
def test_health_fails_when_questions_do_and_not_for_an_empty_site(serve, damage, cause):
    server = serve(PAGES)
    server.store.sites.ensure("empty")
    assert httpx.get(f"{server.url}/healthz").is_success
    with server.store.database.writing() as db:
        db.execute(text(damage))
    if "profile" in damage:
        # A model that is in memory cannot go missing, so this is as after a restart.
        server.state.assistant = Assistant(server.store)
    reply = httpx.get(f"{server.url}/healthz")
    assert (reply.status_code, server.post("ask", question="open").status_code) == (503, 503)
    assert cause in reply.text


def test_a_half_sent_request_is_dropped(serve, monkeypatch):
    monkeypatch.setattr(slow_clients, "READ_TIMEOUT_SECONDS", 0.2)
    server = serve(PAGES)
    for sent in (b"", ASK[:30], ASK[:-5]):
        with connect(server) as connection:
            connection.sendall(sent)
            assert connection.recv(100) == b""


def test_a_question_whose_client_has_gone_is_not_run(serve, monkeypatch):
    monkeypatch.setattr(search_limiter, "usable_cores", lambda: 1)
    server, release, asked = serve(PAGES), threading.Event(), []
    ask = server.state.assistant.ask

    def held(site, request):
        asked.append(request.question)
        release.wait(10)
        return ask(site, request)

    monkeypatch.setattr(server.state.assistant, "ask", held)
    with connect(server) as first:
        first.sendall(ASK.replace(b"open", b"nine"))
        until(lambda: asked)
        with connect(server) as gone:
            gone.sendall(ASK)
            httpx.get(f"{server.url}/healthz")
        httpx.get(f"{server.url}/healthz")
        release.set()
        server.ask("hours")
    assert asked == ["nine", "hours"]
