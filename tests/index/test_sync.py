"""A sync neither destroys what is only out of reach, nor keeps what was taken back."""

import json
import time

import pytest
from databases import open_store

from tabside import TabsideError
from tabside.admin.jobs import request_if_due
from tabside.admin.sources import plan_source
from tabside.answers.assistant import Assistant
from tabside.answers.context import SiteContext
from tabside.index import profiles
from tabside.index.build import Indexer
from tabside.store.sources import ContentSource, SourceOptions
from tabside.text.document import Block, Document, Section

PATHS = ["/", "/fares", "/dogs", "/bikes"]
SPANISH = "---\nlang: es\n---\nEl barco sale todos los días a las nueve."


@pytest.fixture
def store(tmp_path):
    return open_store(tmp_path / "data")


def sync(store, location, **options):
    source = ContentSource(str(location), SourceOptions(**options))
    return Indexer(store, store.sites.ensure("default")).run([source])


def texts(store):
    entries = store.pages.find(store.sites.get("default"))
    documents = (store.pages.document(each.version) for each in entries)
    return sorted(each.sections[0].blocks[0].lines[0] for each in documents)


@pytest.fixture
def synced(store, site):
    for path in PATHS:
        site.page(path, *PATHS)
    sync(store, f"{site.url}/")
    return texts(store)


@pytest.mark.parametrize(
    ("reply", "complaint"),
    [
        (
            lambda n: f'<meta name="robots" content="noindex">We are back soon. a{n}',
            "the same page",
        ),
        (lambda n: (302, {"Location": "/login"}, ""), "leads to .*/login"),
        (lambda n: f"The page {PATHS[n]} is being mended", "the same page"),
        (lambda n: "Down for maintenance" if n else "A cached home page", "the same page"),
        (lambda n: (403, {}, ""), "HTTP 403"),
    ],
)
def test_a_closed_site_keeps_its_pages(store, site, synced, reply, complaint):
    site.routes = {path: reply(n) for n, path in enumerate(PATHS)} | {"/login": "<p>Sign in.</p>"}
    with pytest.raises(TabsideError, match=complaint):
        sync(store, f"{site.url}/")
    assert texts(store) == synced


def test_a_site_that_shuts_the_crawler_out_half_way_keeps_its_pages(store, site, synced):
    site.routes = {path: [site.routes[path], *[(403, {}, "")] * 3] for path in PATHS}
    with pytest.raises(TabsideError, match="HTTP 403"):
        sync(store, f"{site.url}/")
    assert texts(store) == synced


def test_a_page_behind_a_login_leaves(store, site, synced):
    site.routes["/dogs"] = (401, {}, "")
    assert sync(store, f"{site.url}/").removed == 1
    assert "This is /dogs." not in texts(store)


def test_a_site_that_turns_noindex_leaves(store, site, synced):
    for path in PATHS:
        site.page(path, *PATHS, headers={"X-Robots-Tag": "noindex, nofollow"})
    assert sync(store, f"{site.url}/").removed == len(synced)
    assert texts(store) == []


def publish(store, site, *paths, head="", **options):
    """Syncs a stand-in for WordPress's API, since Jetpack cannot be had here."""
    posts = [{"link": site.url + p, "content": {"rendered": f"Post {p}"}} for p in paths]
    types = {name: {"rest_base": name} for name in ("post", "feedback")}
    query = "&per_page=100&orderby=id&order=asc&_fields=link%2Cmodified_gmt%2Ctitle%2Ccontent"
    api = "/?rest_route=%2Fwp%2Fv2%2F"
    site.routes = {
        f"{api}types": json.dumps(types),
        f"{api}post&page=1{query}": json.dumps(posts),
        f"{api}feedback&page=1{query}": (401, {}, ""),
    }
    for path in ("/", *paths):
        site.page(path, head=head)
    return sync(store, f"{site.url}/", wordpress=True, **options)


def test_wordpress_has_closed_lists_and_a_switch_for_search_engines(store, site):
    assert publish(store, site, "/a", "/b").failed == []
    publish(store, site, "/a")
    assert texts(store) == ["Post /a"]
    publish(store, site, "/a", head='<meta name="robots" content="noindex">')
    assert texts(store) == []


def test_an_unchanged_post_is_read_again_only_once_its_stamp_is_cleared(store, site):
    publish(store, site, "/a")
    publish(store, site, "/a")
    assert site.requests.count("/a") == 1
    with store.database.writing() as db:
        db.exec_driver_sql("UPDATE pages SET stamp = NULL")
    publish(store, site, "/a")
    assert site.requests.count("/a") == 2


def test_a_wordpress_source_is_refused_a_selector(store):
    site, url = store.sites.ensure("default"), "https://a.test/"
    with pytest.raises(TabsideError, match="selector does not apply"):
        plan_source(store, site, url, {"wordpress": True, "selector": "main"}, None)
    store.sites.save_source(site, ContentSource(url, SourceOptions(wordpress=True)))
    with pytest.raises(TabsideError, match="selector does not apply"):
        plan_source(store, site, url, {"selector": "main"}, None)
    crawl = plan_source(store, site, url, {"wordpress": False, "selector": "main"}, None)
    assert crawl.options == SourceOptions(selector="main")


def test_a_wordpress_source_that_was_stored_with_a_selector_still_syncs(store, site):
    publish(store, site, "/a", selector="main")
    default, changes = store.sites.get("default"), {"wordpress": True, "selector": "main"}
    source = plan_source(store, default, f"{site.url}/", changes, None)
    assert Indexer(store, default).run([source]).unchanged == 1


def test_an_address_written_another_way_keeps_its_exclusions(store):
    site, options = store.sites.ensure("default"), SourceOptions(exclude=("staff",))
    stored = store.sites.save_source(site, ContentSource("https://www.a.test/docs/", options))
    assert plan_source(store, site, "http://a.test/docs", {}, None) == stored


def test_the_next_sync_is_due_a_day_after_the_last(store, write, monkeypatch):
    sync(store, write({"a.md": "We sail daily."}))
    context, now = (
        SiteContext(store, Assistant(store), store.sites.get("default"), None),
        time.time(),
    )
    for hours, due in ((23, False), (25, True)):
        monkeypatch.setattr(time, "time", lambda hours=hours: now + 3600 * hours)
        request_if_due(context)
        assert store.jobs.get(context.site).pending == due


def test_a_site_that_gains_a_language_gains_models_for_it(store, write, monkeypatch):
    # The default multilingual model cannot be had here.
    monkeypatch.setattr(profiles, "MULTILINGUAL_PROFILE", "minilm-multi")
    assert sync(store, write({"a.md": "We sail daily."})).profile == "e5-small-en"
    report = sync(store, write({"b.md": SPANISH, "c.md": f"{SPANISH} Y vuelve."}))
    assert (report.profile, report.notices) == ("minilm-multi", [])
    settings = store.sites.get("default").settings
    assert (settings.mobile_writer, settings.cpu_writer) == ("none", "none")


def test_a_chosen_embedder_stays_and_the_owner_is_told(store, write):
    source = ContentSource(str(write({"a.md": "We sail daily.", "b.md": SPANISH})))
    [notice] = Indexer(store, store.sites.ensure("default"), "e5-small-en").run([source]).notices
    assert "searches poorly in es" in notice


def test_a_sync_reads_an_upload_with_todays_reader(store):
    site, old = store.sites.ensure("default"), Section((), "", (Block("paragraph", ("$9 $5",)),))
    store.uploads.save(site, Document("a.md", "a", "en", (old,)), b"~~$9~~ $5")
    Indexer(store, site).run(store.sites.sources(site))
    assert texts(store) == ["$5"]
