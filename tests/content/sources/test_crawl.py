import gzip

import pytest

from tabside.content.sources import fetch
from tabside.errors import TabsideError


def sitemap(*urls, kind="urlset"):
    return f"\n <{kind}>" + "".join(f"<url><loc> {url} </loc></url>" for url in urls)


def test_follows_links_within_the_start_folder(site):
    site.page("/docs/", "a", "/shop", "/docs-old/", "logo.png", "mailto:a@b.example", "gone")
    site.page("/docs/a")
    assert site.crawl("/docs/") == {
        "/docs/": "indexed",
        "/docs/a": "indexed",
        "/docs/gone": "Skipped: not found",
    }
    assert not {"/shop", "/docs-old/", "/docs/logo.png"} & set(site.requests)
    assert site.agent.startswith("Tabside/")


def test_a_page_under_several_urls_is_fetched_once(site):
    site.page("/", "/index.html", "/a?utm_source=x", "/a#top", "/a/", "/b/../a", "/b")
    site.page("/a")
    site.redirect("/b", "/b/")
    site.page("/b/")
    assert site.crawl() == {"/": "indexed", "/a": "indexed", "/b/": "indexed"}


def test_a_start_that_redirects_keeps_the_typed_scope(site):
    site.redirect("/", "/en/home")
    site.page("/en/home", "/es/inicio")
    site.page("/es/inicio")
    assert list(site.crawl()) == ["/en/home", "/es/inicio"]


def test_redirects_stay_in_scope_and_end(site):
    site.page("/docs/", "out", "loop")
    site.redirect("/docs/out", "/private")
    site.redirect("/docs/loop", "/docs/loop")
    fates = site.crawl("/docs/")
    assert fates["/docs/out"] == "Skipped: redirects out of scope"
    assert fates["/docs/loop"] == "Failed: too many redirects"
    assert "/private" not in site.requests


def test_obeys_robots_txt(site):
    site.routes["/robots.txt"] = "User-agent: *\nDisallow: /secret\nCrawl-delay: 3"
    site.page("/", "/secret")
    assert site.crawl()["/secret"] == "Skipped: forbidden by robots.txt"
    assert "/secret" not in site.requests
    assert 3 in site.waits


@pytest.mark.parametrize(
    ("routes", "message"),
    [
        ({}, "HTTP 404"),
        ({"/robots.txt": (503, {}, "")}, "robots.txt answers HTTP 503"),
        ({"/robots.txt": "User-agent: *\nDisallow: /"}, "robots.txt forbids"),
    ],
)
def test_a_site_that_cannot_be_started_is_an_error(site, routes, message):
    site.routes.update(routes)
    with pytest.raises(TabsideError, match=message):
        site.crawl()


def test_reads_nested_compressed_untidy_sitemaps(site):
    site.routes["/robots.txt"] = f"Sitemap: {site.url}/maps.xml"
    site.routes["/maps.xml"] = sitemap("/maps.xml", "/1.xml.gz", kind="sitemapindex")
    listed = sitemap(f"<![CDATA[{site.url}/a]]>", f"{site.url}/b?x=1&copy=2&amp;y=3")
    site.routes["/1.xml.gz"] = gzip.compress(listed.encode())
    for path in ("/", "/a", "/b?x=1&copy=2&y=3"):
        site.page(path)
    assert list(site.crawl().values()) == ["indexed"] * 3


def test_noindex_and_nofollow(site):
    site.page("/", "/meta", "/header", "/other")
    site.page("/meta", "/found", head='<meta name="ROBOTS" content="NOINDEX">')
    site.page("/header", "/unfound", headers={"X-Robots-Tag": "noindex, nofollow"})
    site.page("/other", headers={"X-Robots-Tag": "otherbot: noindex"})
    site.page("/found")
    fates = site.crawl()
    assert fates["/meta"] == fates["/header"] == "Skipped: marked noindex"
    assert fates["/found"] == fates["/other"] == "indexed"
    assert "/unfound" not in fates


def test_canonical_is_honoured_unless_it_would_lose_the_page(site):
    site.page("/", "/print", "/broken", "/careless")
    site.page("/a")
    for path, canonical in {"/print": "/a", "/broken": "/missing", "/careless": "/"}.items():
        site.page(path, head=f'<link rel="canonical" href="{canonical}">')
    fates = site.crawl()
    assert fates["/print"] == "Skipped: has another canonical URL"
    assert fates["/a"] == fates["/broken"] == fates["/careless"] == "indexed"


def test_pages_outside_include_are_passed_through_and_excluded_ones_not_fetched(site):
    site.page("/", "/help/a", "/help/old/b")
    site.page("/help/a")
    fates = site.crawl(include=("/help/*",), exclude=("*/old",))
    assert [path for path, fate in fates.items() if fate == "indexed"] == ["/help/a"]
    assert "/help/old/b" not in site.requests


def test_an_endless_calendar_ends(site):
    site.page("/", "/events?year=2000")
    for year in range(2000, 2100):
        site.page(f"/events?year={year}", f"/events?year={year + 1}")
    assert "Skipped: endless series of links" in site.crawl().values()
    assert len(site.requests) < 40


def test_retries_when_the_server_asks(site):
    site.page("/", "/busy")
    site.routes["/busy"] = [(429, {"Retry-After": "7"}, ""), "<p>Here now.</p>"]
    assert site.crawl()["/busy"] == "indexed"
    assert 7 in site.waits


def test_size_is_limited_after_decompression(site, monkeypatch):
    monkeypatch.setattr(fetch, "MAX_BYTES", 10_000)
    site.page("/", "/big")
    site.routes["/big"] = (200, {"Content-Encoding": "gzip"}, gzip.compress(b"a" * 20_000))
    assert site.crawl()["/big"] == "Failed: too large"


def test_an_unlinked_page_is_gone_even_if_it_answers(site):
    site.page("/")
    site.page("/old")
    assert "/old" not in site.crawl(known=["/old"])


@pytest.mark.parametrize("broken", ["/hub", "/sitemap.xml"])
def test_pages_behind_a_failure_are_checked_directly(site, broken):
    site.page("/", "/hub")
    site.routes[broken] = (500, {}, "")
    site.page("/leaf")
    fates = site.crawl(known=["/leaf", "/deleted"])
    assert fates[broken].startswith("Failed")
    assert (fates["/leaf"], fates["/deleted"]) == ("indexed", "Skipped: not found")


def test_the_sitemap_limit_removes_nothing(site):
    site.routes["/sitemap.xml"] = sitemap(*(f"/{n}.xml" for n in range(600)), kind="sitemapindex")
    site.page("/")
    site.page("/leaf")
    fates = site.crawl(known=["/leaf"])
    assert (fates["/499.xml"], fates["/leaf"]) == ("Failed: more than 500 sitemaps", "indexed")


def test_the_page_limit_removes_nothing(site):
    site.page("/", "/a", "/new")
    fates = site.crawl(known=["/a", "/deep"], max_pages=1)
    assert fates["/a"] == fates["/deep"] == "Failed: over the page limit"
    assert fates["/new"] == "Skipped: over the page limit"


def test_charset_and_language_come_from_http(site):
    headers = {"Content-Type": "text/html; charset=iso-8859-7", "Content-Language": "el-GR"}
    site.routes["/"] = (200, headers, "<p>Καλημέρα</p>".encode("iso-8859-7"))
    page = site.read()["/"]
    assert (page.lang, page.sections[0].blocks[0].lines) == ("el", ("Καλημέρα",))
