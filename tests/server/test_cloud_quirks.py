"""Hosted endpoints cannot be had here, so a stand-in has the habits that they document."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tabside.answers.cloud.endpoint import Endpoint

PROMPT = {"messages": [{"role": "user", "content": "Is it wet?"}], "max_tokens": 40}


@pytest.fixture
def relay(serve):
    """`relay(behave)` gives a server whose endpoint replies with `behave(body)`, and the bodies."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            bodies.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            choice = endpoint.behave(bodies[-1])
            self.send_response(200 if choice else 400)
            self.end_headers()
            self.wfile.write(json.dumps({"choices": [choice]}).encode())

        def log_message(self, *_):
            pass

    def start(behave):
        endpoint.behave = behave
        cloud = Endpoint(url=f"http://127.0.0.1:{endpoint.server_port}/v1", model="any")
        return serve({"a.md": "Rain is wet."}, cloud=cloud), bodies

    bodies = []
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as endpoint:
        threading.Thread(target=endpoint.serve_forever, args=[0.02], daemon=True).start()
        yield start
        endpoint.shutdown()


def says(content, finish="stop"):
    return {"message": {"content": content}, "finish_reason": finish}


def test_a_model_that_thinks_gets_room_for_it(relay):
    server, bodies = relay(
        lambda body: (
            says("<think>Hm</think> Yes") if body["max_tokens"] > 900 else says("", "length")
        )
    )
    assert [server.post("cloud", **PROMPT).json()["text"] for _ in range(2)] == ["Yes", "Yes"]
    assert [body["max_tokens"] for body in bodies] == [40, 4136, 4136]


def test_an_empty_reply_is_logged(relay, caplog):
    server, _ = relay(lambda _: says(None, "length"))
    assert server.post("cloud", **PROMPT).status_code == 502
    assert "on thinking alone" in caplog.text


@pytest.mark.parametrize(("strict", "tries"), [(True, 1), (None, 2)])
def test_a_schema_goes_in_the_form_that_the_endpoint_takes(relay, strict, tries):
    def behave(body):
        sent = body["response_format"]["json_schema"]
        return sent.get("strict") is strict and says(json.dumps(sent["schema"]))

    server, bodies = relay(behave)
    schema = {"type": "object", "properties": {"minimum": {"type": "number", "minimum": 1}}}
    sent = json.loads(server.post("cloud", **PROMPT, json_schema=schema).json()["text"])
    assert ("minimum" in sent["properties"]["minimum"], len(bodies)) == (not strict, tries)
