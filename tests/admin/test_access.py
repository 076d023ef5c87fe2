import re
import sqlite3

import httpx
import pytest
from admin.client import HOME, NO_MODELS, PASSWORD, Admin, running, said

from tabside.admin.content import upload_files
from tabside.admin.routes import ROUTERS
from tabside.admin.routes.sign_in import _LOGIN_LIMITS
from tabside.answers.cards import parse_card, write_cards
from tabside.store.secrets import digest

OPEN = ("/admin/login", "/admin/setup")
OWN = ("/admin", "/admin/logout", "/admin/password")
ROUTES = [
    (method, route.path)
    for router in ROUTERS
    for route in router.routes
    for method in route.methods
]


@pytest.fixture(scope="module")
def two_sites(tmp_path_factory):
    """Ana owns both. Bo has only the other one."""
    data = tmp_path_factory.mktemp("access")
    with running(data) as state:
        store = state.store
        other = store.sites.configure(store.sites.ensure("other"), NO_MODELS)
        store.accounts.add("ana", PASSWORD, None)
        store.accounts.add("bo", PASSWORD, [other])
        owner = Admin(state, "ana")
        upload_files(owner.context, [("secret.md", b"# Plans\n\nWe will move in May.")])
        write_cards(owner.context, [(None, parse_card("Why?", "Because."))], "a test")
        owner.settle()

        def dump():
            with sqlite3.connect(data / "tabside.db") as db:
                return [line for line in db.iterdump() if '"sessions"' not in line]

        yield {"stranger": Admin(state), "ana": owner, "bo": Admin(state, "bo")}, dump


def send(admin, method, path, site="default", **fields):
    url = path.format(site=site, number=1, role="writer")
    return admin.http.request(method, url, data=fields or None, follow_redirects=False)


@pytest.mark.parametrize(("method", "path"), ROUTES)
def test_every_route_refuses_those_who_may_not(two_sites, method, path):
    people, dump = two_sites
    stranger, ana, bo = people.values()
    before = dump()

    if path not in OPEN:
        reply = send(stranger, method, path, csrf=stranger.csrf)
        assert reply.status_code == (303 if method == "GET" else 401)
        assert method == "POST" or reply.headers["Location"].startswith("/admin/login")

    if method == "POST":
        assert send(ana, method, path, name="x").status_code == 403
        assert send(ana, method, path, csrf=bo.csrf).status_code == 403

    if path not in OPEN + OWN:
        expected = 404 if "{site}" in path else 403
        assert send(bo, method, path, csrf=bo.csrf).status_code == expected
    if "{site}" in path and "{number}" in path:
        # Nor does another site's page, card or copy answer under one's own site.
        reply = send(bo, method, path, "other", csrf=bo.csrf)
        assert reply.status_code != 200
    assert dump() == before


def test_a_limited_account_sees_only_its_site(two_sites):
    page = two_sites[0]["bo"].http.get("/admin").text
    assert re.findall(r'href="/admin/sites/(\w+)"', page) == ["other"]


def test_a_script_of_this_origin_cannot_read_a_page(two_sites):
    reply = two_sites[0]["ana"].http.get(HOME, headers={"Sec-Fetch-Mode": "cors"})
    assert reply.status_code == 403
    assert "frame-ancestors 'none'" in reply.headers["Content-Security-Policy"]


def test_the_set_up_link_works_once(server):
    link = f"/admin/setup?token={server.store.secrets.issue('setup')}"
    first, second = Admin(server), Admin(server)
    assert first.http.get("/admin/setup?token=guess").status_code == 403
    first.csrf, second.csrf = first.value(link, "csrf"), second.value(link, "csrf")
    assert "at least 10" in said(first.post(link, name="Ana", password="short"))
    assert first.post(link, name="Ana", password=PASSWORD).url.path == "/admin"
    assert second.post(link, name="Eve", password=PASSWORD).status_code == 403
    assert [account.name for account in server.store.accounts.all()] == ["ana"]


def test_the_store_holds_neither_password_nor_cookie(empty, tmp_path):
    with sqlite3.connect(tmp_path / "data/tabside.db") as db:
        stored = "".join(db.iterdump())
    assert "$argon2id$" in stored
    assert PASSWORD not in stored
    assert empty.http.cookies["tabside_admin"] not in stored


def test_a_session_ends(empty, server, tmp_path):
    signed_out, other = Admin(server, "ana"), Admin(server, "ana")
    cookies = dict(signed_out.http.cookies)
    signed_out.post("/admin/logout")
    assert httpx.get(f"{server.url}/admin", cookies=cookies).status_code == 303

    empty.post("/admin/password", current=PASSWORD, password="another long password")
    assert other.http.get("/admin").url.path == "/admin/login"
    assert empty.http.get("/admin").url.path == "/admin"

    with sqlite3.connect(tmp_path / "data/tabside.db") as db:
        db.execute("UPDATE sessions SET expires = expires - 12 * 3600")
    assert empty.http.get("/admin").url.path == "/admin/login"


def test_guessing_is_throttled_without_locking_the_owner_out(empty, server):
    guesser = Admin(server)
    guesser.http.headers["X-Forwarded-For"] = "203.0.113.9"
    tries = ["wrong"] * 5 + [PASSWORD]
    codes = [guesser.post("/admin/login", name="ANA ", password=p).status_code for p in tries]
    assert codes == [422] * 5 + [429]
    assert Admin(server, "ana").http.get("/admin").url.path == "/admin"


def test_a_throttled_sign_in_is_told_the_longest_wait(empty, server):
    stranger = Admin(server)

    def attempt():
        return stranger.post("/admin/login", name="nobody", password="wrong").text

    for _ in range(_LOGIN_LIMITS["pair"].amount):
        attempt()
    assert "Try again in 15 minutes." in attempt()
    for _ in range(_LOGIN_LIMITS["name"].amount):
        server.store.limits.hit(_LOGIN_LIMITS["name"], "login", digest("nobody"))
    assert "Try again in 60 minutes." in attempt()


def test_beyond_loopback_it_needs_https_and_its_cookie_is_secure(server):
    url, headers = f"{server.url}/admin/login", {"Host": "ask.example"}
    assert "needs https" in httpx.get(url, headers=headers).text
    cookie = httpx.get(url, headers=headers | {"X-Forwarded-Proto": "https"}).headers["Set-Cookie"]
    assert {"Secure", "HttpOnly", "SameSite=lax", "Path=/admin"} <= set(cookie.split("; "))


def test_behind_a_proxy_each_visitor_has_a_rate_of_their_own(server):
    with httpx.Client(base_url=server.url) as http:

        def status(chain):
            headers = {"X-Forwarded-For": chain}
            return http.get("/api/v1/sites/default/forms", headers=headers).status_code

        # Only the last address is the proxy's word, and a /64 is one visitor.
        codes = [status(f"10.0.0.{n}, 2001:db8::{n}") for n in range(250)]
        assert (codes[0], codes[-1], status("2001:db8:1::1")) == (200, 429, 200)


def test_the_cloud_key_reaches_no_page_and_no_other_address(empty):
    pages = [empty.post("/admin/cloud", url="https://a.example/v1", model="m", key="sesame")]
    pages += [empty.post("/admin/cloud", url="no address", model="m", key="sesame")]
    pages += [empty.post("/admin/cloud", url="https://a.example/v1", model="n")]
    pages += [empty.http.get("/api/v1/sites/default/config")]
    assert empty.state.endpoint.key.get_secret_value() == "sesame"
    assert not any("sesame" in page.text for page in pages)
    empty.post("/admin/cloud", url="https://b.example/v1", model="n")
    assert empty.state.endpoint.key.get_secret_value() == ""
