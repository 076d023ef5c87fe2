import hashlib

import httpx
import pytest

PAGES = {
    "hours.md": "# Hours\n\nThe workshop opens at nine on Saturdays.",
    "bread.md": "# Bread\n\nA sourdough loaf costs 6 euros.",
}


@pytest.fixture
def server(serve):
    return serve(PAGES, privacy="device")


@pytest.fixture
def vector(server):
    return server.ask("What does bread cost?", vector=True)["vector"]


def test_candidates_come_nearest_first_with_their_words_weights(server, vector):
    body = {"profile": vector["embedding"], "vectors": [vector["values"]], "lang": "en"}
    reply = server.post("candidates", **body).raise_for_status().json()
    assert [each["title"] for each in reply["candidates"]] == ["Bread", "Hours"]
    assert reply["languages"]["en"]["weights"]["sourdough"] > 0


@pytest.mark.parametrize(
    ("spoil", "status", "complaint"),
    [
        (lambda values: {"profile": "other"}, 409, "wrong profile"),
        (lambda values: {"vectors": [values[1:]]}, 422, "wrong length: 383, not 384"),
        (lambda values: {"vectors": [["NaN", *values[1:]]]}, 422, "not finite"),
        (lambda values: {"vectors": [[2 * value for value in values]]}, 422, "norm of 2"),
        (lambda values: {"question": "bread"}, 422, "question: Extra inputs"),
    ],
)
def test_a_bad_vector_is_refused_with_its_fault(server, vector, spoil, status, complaint):
    body = {"profile": vector["embedding"], "vectors": [vector["values"]]}
    reply = server.post("candidates", **body | spoil(vector["values"]))
    assert reply.status_code == status
    assert complaint in reply.json()["detail"]


def test_the_models_are_served_as_described_and_only_for_device_privacy(server):
    route = f"{server.url}/api/v1/sites/default/search-models"
    models = httpx.get(route).json()
    assert len(models["embedder"]["references"]) == 4
    for file in models["embedder"]["files"] + models["judge"]["files"]:
        content = httpx.get(server.url + file["url"]).content
        assert hashlib.sha256(content).hexdigest() == file["sha256"]
    server.store.sites.configure(server.site, {"privacy": "standard"})
    assert httpx.get(route).status_code == httpx.get(server.url + file["url"]).status_code == 404
