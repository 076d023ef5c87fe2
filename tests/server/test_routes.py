import hashlib

import httpx
import pytest
from conftest import JUDGE_MISSES


@pytest.mark.parametrize(
    ("body", "complaint"),
    [
        ({}, "question: Field required"),
        ({"question": "  "}, "question: String should have at least 1 character"),
        ({"question": "x" * 2001}, "at most 2000 characters"),
        ({"question": "a", "limit": 51}, "limit: Input should be less than or equal to 50"),
        ({"question": "a", "history": [{"answer": "b"}]}, "history.0.question"),
    ],
)
def test_a_bad_request_names_its_cause(example_server, body, complaint):
    reply = example_server.post("search", **body)
    assert reply.status_code == 422
    assert complaint in reply.json()["detail"]


@pytest.mark.parametrize(
    ("content", "status", "complaint"),
    [
        (b"{nope", 422, "not valid JSON"),
        (b'{"question": "\\ud800"}', 422, "question"),
        (b" " * 2_000_000, 413, "larger than"),
    ],
    ids=["syntax", "lone surrogate", "size"],
)
def test_a_bad_body_names_its_cause(example_server, content, status, complaint):
    url = f"{example_server.url}/api/v1/sites/default/ask"
    reply = httpx.post(url, content=content, headers={"Content-Type": "application/json"})
    assert reply.status_code == status
    assert complaint in reply.json()["detail"]


@pytest.mark.parametrize(
    "question",
    ["?", "\x00", "'; DROP TABLE pages; --", pytest.param("链" * 2000, marks=JUDGE_MISSES), "🚲"],
)
def test_odd_questions_are_only_text(example_server, question):
    assert example_server.ask(question)["sources"] == []


def test_an_unknown_site_is_named(example_server):
    reply = httpx.post(f"{example_server.url}/api/v1/sites/nope/ask", json={"question": "Hi"})
    assert reply.status_code == 404
    assert "'nope'" in reply.json()["detail"]


def test_a_site_without_an_index_asks_for_patience(serve):
    server = serve({"a.txt": "We open at nine every day of the week."})
    server.store.sites.ensure("new")
    reply = httpx.post(f"{server.url}/api/v1/sites/new/ask", json={"question": "Hi"})
    assert (reply.status_code, reply.headers["Retry-After"]) == (503, "2")


def test_the_front_page_shows_the_owners_text_as_text(serve):
    server = serve({"a.txt": "We open at nine every day of the week."}, title="<b>Shop</b>")
    page = httpx.get(server.url).text
    assert "&lt;b&gt;Shop&lt;/b&gt;" in page
    assert f"{server.url}/tabside.js" in page


def test_a_folders_links_lead_to_its_published_pages_and_nothing_else(serve):
    server = serve(
        {
            "our hours #1.md": "# Hours\n\n## Sundays\n\nOn Sundays we open at <ten> o'clock.",
            "draft.md": "---\ndraft: true\n---\n# Secret sale",
            "sale.html": "---\n---\n<p>It starts soon.{% comment %}secret{% endcomment %}</p>",
            "style.css": "body {}",
            ".git/hook.js": "secret",
            "keys.json": "{}",
            "../outside.css": "secret",
        }
    )
    page = httpx.get(server.url + server.search("Sundays")[0]["url"])
    assert 'id="sundays"' in page.text
    assert "&lt;ten&gt;" in page.text
    assert httpx.get(f"{server.url}/pages/1/style.css").text == "body {}"
    source = httpx.get(f"{server.url}/pages/1/sale.html").text
    assert ("It starts soon." in source, "secret" in source) == (True, False)
    for path in ("draft.md", ".git/hook.js", "keys.json", "%2E%2E/outside.css", "/etc/a.css"):
        assert httpx.get(f"{server.url}/pages/1/{path}").status_code == 404, path


@pytest.mark.slow
def test_the_writer_is_served_as_described(serve):
    server = serve({"a.txt": "We open at nine every day of the week."}, writer="smollm2-135m")
    config = httpx.get(f"{server.url}/api/v1/sites/default/config").json()
    assert config["cpu_writer"] is None
    [file] = config["writer"]["files"]
    assert hashlib.sha256(httpx.get(server.url + file["url"]).content).hexdigest() == file["sha256"]
    part = httpx.get(server.url + file["url"], headers={"Range": "bytes=0-3"})
    assert (part.status_code, part.content) == (206, b"GGUF")
