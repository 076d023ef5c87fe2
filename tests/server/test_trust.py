"""Nobody gets what is not theirs. The servers are on loopback, and other hosts are only names."""

import socket
import stat

import httpx
import pytest
from conftest import served, write_pages

from tabside.answers.cloud.endpoint import Endpoint
from tabside.routing import preview
from tabside.store.sources import ContentSource, SourceOptions
from tabside.store.store import Store

API = "/api/v1/sites/default"
PROMPT = {"messages": [{"role": "user", "content": "Hi"}], "max_tokens": 1}
FILES = {
    "hours.html": "<h1>Hours</h1><p>We open at nine.</p><script src='a.js'></script>",
    **dict.fromkeys(("a.js", "a.svg", "a.css", "staff/a.png", "staff/a.css", "_drafts/a.png"), ""),
}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    home = tmp_path_factory.mktemp("trust")
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        cloud = Endpoint(url=f"http://127.0.0.1:{silent.getsockname()[1]}/v1", model="any")
        with served(write_pages(home / "site", FILES), home / "data", cloud=cloud) as server:
            yield server


def test_loopback_alone_unlocks_nothing(server):
    assert httpx.get(f"{server.url}/metrics").status_code == 403
    for cookies in ({}, {preview.LINK_COOKIE: "guess"}):
        assert httpx.get(f"{server.url}{API}/config", cookies=cookies).json()["live"] == []
        reply = httpx.post(f"{server.url}{API}/cloud", json=PROMPT, cookies=cookies)
        assert (reply.status_code, "not activated" in reply.text) == (403, True)


def test_an_owner_can_open_the_cloud_model_to_actions(server):
    server.store.sites.configure(server.site, {"cloud_actions": True})
    reply = httpx.post(f"{server.url}{API}/cloud", json=PROMPT)
    server.store.sites.configure(server.site, {"cloud_actions": False})
    assert "could not be reached" in reply.text


def test_the_printed_link_unlocks_the_models_but_not_device_privacy(server):
    with httpx.Client(base_url=server.url, follow_redirects=True) as owner:
        assert owner.get(f"/try/{preview.token(server.store)}").url.path == "/"
        assert "cloud" in owner.get(f"{API}/config").json()["live"]
        assert "could not be reached" in owner.post(f"{API}/cloud", json=PROMPT).text
        server.store.sites.configure(server.site, {"privacy": "device"})
        assert owner.post(f"{API}/cloud", json=PROMPT).status_code == 403
        server.store.sites.configure(server.site, {"privacy": "standard"})


@pytest.mark.parametrize(
    "path", [f"{API}/ask", f"{API}/search", "/mcp", "/pages/1/hours.html", "/"]
)
def test_a_name_that_a_stranger_points_here_is_refused(server, path):
    host = f"rebound.test:{httpx.URL(server.url).port}"
    headers = {"Host": host, "X-Forwarded-Proto": "https", "X-Forwarded-For": "203.0.113.9"}
    if path.startswith((API, "/mcp")):
        reply = httpx.post(
            server.url + path, json={}, headers=headers | {"Origin": f"http://{host}"}
        )
    else:
        reply = httpx.get(server.url + path, headers=headers)
    assert (reply.status_code, "rebound.test is not allowed" in reply.text) == (403, True)


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "help.test", "Origin": "https://help.test", "X-Forwarded-Proto": "https"},
        {"Host": "help.test"},
        {"Host": "tabside:8000"},
    ],
)
def test_a_proxy_and_programs_are_served(server, headers):
    assert httpx.get(f"{server.url}/pages/1/hours.html", headers=headers).is_success
    search = httpx.post(f"{server.url}{API}/search", json={"question": "open"}, headers=headers)
    assert search.is_success


def test_a_folders_own_scripts_do_not_run_and_its_excluded_files_stay_in(server):
    source = ContentSource(str(server.folder), SourceOptions(exclude=("staff",)))
    server.store.sites.save_source(server.site, source)
    replies = {path: httpx.get(f"{server.url}/pages/1/{path}") for path in FILES}
    shown = {path: reply for path, reply in replies.items() if reply.is_success}
    assert shown.keys() == {"hours.html", "a.svg", "a.css"}
    own = httpx.URL(server.url).netloc.decode()
    for reply in shown.values():
        policy = reply.headers["Content-Security-Policy"]
        scripts = policy.partition(";")[0].replace("localhost", "127.0.0.1").split()
        assert set(scripts) == {"script-src", f"{own}/tabside.js", f"{own}/static/"}
    other = httpx.get(f"{server.url}/pages/1/hours.html", headers={"Origin": "https://x.test"})
    assert other.status_code == 403


def test_the_database_is_its_owners_alone(tmp_path):
    Store(tmp_path / "data").sites.ensure("default")
    files = [tmp_path / "data", *tmp_path.glob("data/*")]
    assert {stat.S_IMODE(file.stat().st_mode) for file in files} == {0o700, 0o600}
