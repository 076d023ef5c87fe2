"""Pages that are drawn by their scripts, read in the real Chromium."""

import pytest
from conftest import lines
from website import site  # noqa: F401

from tabside.content.sources.read import read
from tabside.content.sources.source import Skipped
from tabside.store.sources import SourceOptions

pytestmark = pytest.mark.slow

SHELL = """<html lang="en"><style>.off{display:none}</style><div id="app"></div>
<script type="module" src="/app.js"></script>"""
APP = """
const fares = await (await fetch("/fares.json")).json();
fetch("/order", { method: "POST" }).catch(() => {});
await fetch(`http://localhost:${location.port || 1}/private`).catch(() => {});
new WebSocket(`ws://${location.host}/socket`);
app.innerHTML = `<h1>Page ${location.pathname}</h1>
  <p>A ticket to Åland costs ${fares.adult} euros.</p>
  <p class="off">Something went wrong.</p><nav><a href="/more">More</a></nav>
  <form method="post"><label>Name <input name="name"></label>
  <label>Email <input type="email" name="email"></label>
  <button>Send</button></form>`;
"""
TICKET = "A ticket to Åland costs 9 euros."


def test_a_crawl_reads_the_drawn_text_links_and_forms(site):  # noqa: F811
    site.routes = dict.fromkeys(["/", "/more"], SHELL) | {
        "/app.js": (200, {"Content-Type": "text/javascript"}, APP),
        "/fares.json": (200, {"Content-Type": "application/json"}, '{"adult": 9}'),
    }
    assert "drawn by a script" in site.crawl()["/"]
    pages = site.read(render=True)
    assert [lines(pages[path]) for path in ("/", "/more")] == [[TICKET], [TICKET]]
    assert len(pages["/"].forms) == 1
    assert site.requests.count("/app.js") == 1
    assert not {"/socket", "/private"} & {*site.requests}
    assert site.crawl(render=True, known=["/", "/more"]) == {"/": "indexed", "/more": "indexed"}

    site.routes["/fares.json"] = 503, {}, ""
    failed = "Failed: a file that it needs failed: HTTP 503"
    assert site.crawl(render=True, known=["/", "/more"]) == {"/": failed, "/more": failed}


def test_a_folder_is_drawn_from_its_own_files_and_a_stuck_page_fails_alone(write, monkeypatch):
    monkeypatch.setattr("tabside.content.sources.render._LOAD_MS", 3000)
    files = {
        "a.html": "<p>Stuck.</p><script>for (;;);</script>",
        "draft.html": "---\npublished: false\n---\n<p>Not yet.</p><script></script>",
        "index.html": SHELL.replace("/app.js", "/docs/app.js"),
        "app.js": APP.replace("/fares.json", "fares.json"),
        "fares.json": '{"adult": 9}',
    }
    options = SourceOptions(render=True)
    stuck, draft, drawn = read(str(write(files)), options, {}, "https://example.com/docs/")
    assert (stuck.reason, lines(drawn)) == ("its scripts did not finish", [TICKET])
    assert isinstance(draft, Skipped)
