import json
import resource
import signal
import socket
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import httpx
import pytest
from databases import database_url
from faults.processes import serving, start

from tabside.content.extract.formats import MAX_BYTES

pytestmark = pytest.mark.slow

PAGES = {"hours.md": "# Hours\n\nThe workshop opens at nine on Saturdays."}
API = "/api/v1/sites/default"


def test_a_rush_is_answered_or_turned_away_and_never_breaks(serve, monkeypatch):
    # As on one core, so that fifty clients are too many on any machine.
    monkeypatch.setattr("os.sched_getaffinity", lambda _: {0}, raising=False)
    server = serve(PAGES)
    server.ask("Warm up")
    with httpx.Client(timeout=120) as http, ThreadPoolExecutor(50) as clients:

        def ask(_):
            return http.post(f"{server.url}{API}/ask", json={"question": "When do you open? " * 30})

        replies = list(clients.map(ask, range(150)))
    assert {reply.status_code for reply in replies} == {200, 503}
    assert all(reply.is_success or reply.headers["Retry-After"] for reply in replies)


def test_it_logs_no_question_and_finishes_a_request_before_it_stops(tmp_path, write, monkeypatch):
    monkeypatch.setenv("TABSIDE_METRICS_TOKEN", "sesame")
    with serving(database_url(tmp_path / "data"), write(PAGES), "--json-logs") as server:
        body = json.dumps({"question": "When does the zebra workshop open?"}).encode()
        head = f"POST {API}/ask?zebra HTTP/1.1\r\nHost: localhost\r\n"
        head += "Content-Type: application/json\r\n"
        with socket.create_connection(("127.0.0.1", urlsplit(server.url).port)) as connection:
            connection.sendall(f"{head}Content-Length: {len(body)}\r\n\r\n".encode())
            metrics = httpx.get(
                f"{server.url}/metrics", headers={"Authorization": "Bearer sesame"}
            ).text
            outside = httpx.get(f"{server.url}/metrics")
            server.send_signal(signal.SIGTERM)
            connection.sendall(body)
            assert connection.recv(100).startswith(b"HTTP/1.1 200")
        output = server.communicate(timeout=60)[0]
    assert (server.returncode, outside.status_code) == (0, 403)
    assert 'tabside_requests_total{route="/healthz",status="200"}' in metrics
    lines = [json.loads(line) for line in output.splitlines() if line.startswith("{")]
    assert (lines[-1]["route"], lines[-1]["status"]) == ("/api/v1/sites/{site}/ask", 200)
    assert "zebra" not in output


def test_model_files_can_sit_behind_a_cdn(serve):
    server = serve(PAGES, writer="smollm2-135m")
    server.state.cdn = "https://cdn.example"
    [file] = httpx.get(f"{server.url}{API}/config").json()["writer"]["files"]
    headers = {"Range": "bytes=0-3", "Origin": "https://shop.example"}
    reply = httpx.get(file["url"].replace(server.state.cdn, server.url), headers=headers)
    assert file["url"].startswith("https://cdn.example/models/")
    assert (reply.status_code, reply.content) == (206, b"GGUF")
    assert "immutable" in reply.headers["Cache-Control"]
    assert reply.headers["Access-Control-Allow-Origin"] == "*"


def test_files_past_the_limits_are_named_and_stop_nothing(tmp_path, write):
    folder = write(
        PAGES
        | {
            "deep.html": "<div>" * 20_000 + "Deep",
            "quoted.md": "> " * 20_000 + "Deep",
            "broken.pdf": "%PDF-1.7 and no more",
            "laughs.md": "---\na0: &a0 [x, x, x, x, x, x, x, x, x]\n"
            + "".join(f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9}]\n" for n in range(1, 12))
            + "title: *a11\n---\nText",
            "cells.html": "<table>" + '<tr><td colspan="1000" rowspan="65000">a<td>b' * 500,
        }
    )
    with (folder / "huge.txt").open("wb") as file:
        file.truncate(MAX_BYTES + 1)

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (3 * 10**9,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (90, 90))

    with start("index", folder, "--data", tmp_path / "data", preexec_fn=cap) as process:
        output = process.communicate()[0]
    assert process.returncode == 0, output
    for line in ("too large\n  huge.txt", "damaged PDF\n  broken.pdf", "too deeply\n  deep.html"):
        assert line in output
