"""Asks the server's pipeline and the browser's the same questions."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from conftest import EXAMPLE, served
from node import call_in_node

from tabside.answers.retrieve import embed_questions
from tabside.evals.cases import read_cases, sample
from tabside.index import encoders
from tabside.models.pairs import Pair
from tabside.models.runtime import OnnxModel

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
OTHERS = [
    "hi",
    "merci beaucoup",
    "C++",
    "retrun policy",
    "opening hrs",
    "🚲?",
    "rent a bike " * 160,
]


@pytest.fixture
def networks(monkeypatch):
    """Serves the real networks, which work out each pair once for both sides."""
    embedder, known, judge_pairs = encoders.embedder("e5-small-en"), {}, OnnxModel.logits
    judge = encoders.judge_for(embedder.profile)
    network = OnnxModel(judge.artifact.folder, pairs=True, integers=True)
    # Both sides get this from the server, and reading passages is most of the test's time.
    monkeypatch.setattr(judge, "calibration", judge.calibration.model_copy(update={"shortlist": 6}))

    def remembering(network, pairs):
        new = [pair for pair in pairs if (*pair.ids, *pair.types) not in known]
        for pair, logits in zip(new, judge_pairs(network, new), strict=True):
            known[*pair.ids, *pair.types] = logits
        return [known[*pair.ids, *pair.types] for pair in pairs]

    monkeypatch.setattr(OnnxModel, "logits", remembering)

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            call = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            if "text" in call:
                [values] = embed_questions([call["text"]], embedder)
            else:
                [values] = network.logits([Pair(call["ids"], call["types"], [])])
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps(values.tolist()).encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_both_sides_give_the_same_replies(tmp_path, networks):
    files = [ROOT / f"benchmarks/example/{name}.jsonl" for name in ("questions", "followups")]
    files.append(ROOT / "benchmarks/example/reasoning.jsonl")
    asked = [case.asked() for case in sample([c for file in files for c in read_cases(file)], 200)]
    asked += [{"question": message} for message in OTHERS]
    asked = [each | {"evidence": True} for each in asked]
    settings = {"privacy": "device", "contact": "a@b.example"}
    with served(EXAMPLE, tmp_path / "data", "e5-small-en", **settings) as server:
        theirs = [server.ask(**each) for each in asked]
        ours = call_in_node(
            tmp_path, "answers/parity.harness.ts", "replies", server.url, networks, asked
        )

    def differing(*fields):
        return [
            each["question"]
            for each, here, there in zip(asked, ours, theirs, strict=True)
            if any(here[field] != there[field] for field in fields)
        ]

    assert len(asked) > 200
    assert differing("intent", "lang", "follow_up") == []
    # The browser stems a few words differently, and gets no passage that only a keyword finds.
    assert len(differing("status", "text", "blocks", "sources", "contact")) <= 0.02 * len(asked)
    assert len(differing("nearest")) <= 0.1 * len(asked)
    for reply in (*ours, *theirs):
        reply["read"] = [(e["heading"], e["text"], e["quote"]) for e in reply["evidence"][:1]]
    assert len(differing("read")) <= 0.05 * len(asked)
