import anyio
import httpx
import numpy as np
import pytest
from admin.client import PASSWORD, Admin, said
from admin.conftest import FORM
from faults.processes import until
from mcp import Client

from tabside.index.build import Indexer
from tabside.index.report import IndexProgress
from tabside.store.indexes import StaleBatchError

PARKING = {"question": "Is there parking?", "answer": "Yes, four spaces behind the shop."}


def everything_about(admin, question, url):
    """What search, ask and MCP give for it."""

    async def over_mcp():
        async with Client(f"{admin.state.url}/mcp") as client:
            calls = {"search_site": {"question": question}, "read_page": {"url": url}}
            return [str(await client.call_tool(*call)) for call in calls.items()]

    texts = [admin.api(route, question=question).text for route in ("ask", "search")]
    return [*texts, *anyio.run(over_mcp)]


def test_a_card_is_in_replies_only_while_it_is_published(admin):
    def shown():
        texts = everything_about(admin, "Is there parking?", "/pages/2/1")
        texts.append(httpx.get(f"{admin.state.url}/pages/2/1").text)
        return {"four spaces" in text for text in texts}

    admin.post("/cards/new", **PARKING, status="draft")
    assert shown() == {False}
    admin.post("/cards/1", **PARKING, status="published")
    assert shown() == {True}
    admin.post("/cards/1", **PARKING, status="draft")
    assert shown() == {False}


def test_a_draft_starts_no_job(admin, monkeypatch):
    # With no room to index at once, any other change is left to a job.
    monkeypatch.setattr("tabside.index.update._PAGES_AT_ONCE", -1)
    asked = admin.state.store.jobs.get(admin.site).asked
    admin.post("/cards/new", **PARKING, status="draft")
    assert admin.state.store.jobs.get(admin.site).asked == asked
    admin.post("/cards/1", **PARKING, status="published")
    assert admin.state.store.jobs.get(admin.site).asked == asked + 1


def test_a_bad_card_comes_back_as_it_was_typed(admin):
    reply = admin.post("/cards/new", **PARKING, link="javascript:alert(1)", status="published")
    assert "http://" in said(reply)
    assert PARKING["answer"] in reply.text


def test_a_withdrawn_page_stays_out_through_syncs(admin, write):
    number = admin.page_id("bread")
    assert "A sourdough loaf costs 6 euros" in admin.read(f"/pages/{number}")
    admin.post(f"/pages/{number}/published", published="no")
    (write({}) / "bread.md").unlink()
    for pages in ({}, {"bread.md": "# Bread\n\nA sourdough loaf costs 7 euros."}):
        assert not any("euros" in t for t in everything_about(admin, "loaf", "/pages/1/bread.md"))
        write(pages)
        admin.post("/sync")
        admin.settle()
    assert "euros" not in admin.ask("How much is a loaf?")["text"]
    admin.post(f"/pages/{number}/published", published="yes")
    assert "7 euros" in admin.ask("How much is a loaf?")["text"]


def test_a_form_is_known_only_while_it_is_authorised_as_it_is(admin, write):
    def known():
        texts = everything_about(admin, "Can I order a pistachio cake?", "/pages/1/contact.html")
        offers = httpx.get(f"{admin.state.url}/api/v1/sites/default/forms").text
        return any("Pistachio" in text for text in [*texts, offers])

    def decide(decision):
        key = admin.value("/admin/sites/default/forms", "form")
        admin.post("/forms", form=key, decision=decision, purpose="Order a birthday cake")

    assert not known()
    decide("authorise")
    assert known()
    assert admin.ask("I want to order a birthday cake")["form"]
    decide("revoke")
    assert not known()

    decide("authorise")
    write({"contact.html": FORM.replace('name="name"', 'name="passport"')})
    admin.post("/sync")
    admin.settle()
    assert not known()


def test_an_upload_is_answered_from_and_shown_without_its_scripts(empty):
    markup = b"<h1>Delivery</h1><p>We deliver on Sundays.</p><script>steal()</script>"
    empty.post("/uploads", files={"files": ("C:\\docs\\delivery.html", markup)})
    empty.settle()
    [source] = empty.ask("Do you deliver on Sundays?")["sources"]
    shown = httpx.get(empty.state.url + source["url"]).text
    assert "We deliver on Sundays." in shown
    assert "steal" not in shown

    files = [("files", ("a.md", b"# Fine\n\nText.")), ("files", ("b.odt", b"PK"))]
    assert "Cannot read b.odt" in said(empty.post("/uploads", files=files))
    assert len(empty.store.pages.find(empty.site)) == 1


def test_a_folder_is_confined_to_the_roots(empty, write, tmp_path):
    (tmp_path / "private.md").write_text("# Salaries\n\nAna earns 90 euros.")
    (tmp_path / "private.css").write_text("secret")
    folder = write({"a.md": "# Public\n\nHello there."})
    for name in ("private.md", "private.css"):
        (folder / name).symlink_to(tmp_path / name)
    (folder / "up").symlink_to(tmp_path)
    for location in (str(tmp_path), "..", "up"):
        assert "must be within" in said(empty.post("/sources", kind="folder", location=location))
    for location in (str(tmp_path), "a://" + "../" * 20 + str(tmp_path)):
        assert "website's address" in said(empty.post("/sources", kind="crawl", location=location))
    empty.state.store.accounts.add("bo", PASSWORD, [empty.site])
    guest = Admin(empty.state, "bo")
    assert "Only an owner" in said(guest.post("/sources", kind="folder", location="."))
    empty.post("/sources", kind="folder", location=".")
    assert empty.settle()["added"] == 1
    assert httpx.get(f"{empty.state.url}/pages/1/private.css").status_code == 404


def test_only_an_owner_can_have_a_private_address_read(empty, site):
    site.page("/")
    empty.store.accounts.add("bo", PASSWORD, [empty.site])
    guest = Admin(empty.state, "bo")
    guest.post("/sources", kind="crawl", location=site.url)
    assert "not a public address" in empty.settle()["error"]
    assert "not a public address" in guest.read("/live?check=1")
    assert site.requests == []


def test_adding_a_source_again_keeps_its_exclusions(admin, write):
    admin.post("/sources/1", exclude="bread.md")
    assert "already has" in said(admin.post("/sources", kind="folder", location=str(write({}))))
    assert admin.store.sites.sources(admin.site)[0].options.exclude == ("bread.md",)


def test_the_whole_page_limit_is_checked(admin):
    admin.post("/sources/1", max_pages="1000000")
    for limit in ("0", "1000001", "0000000019999999", "9" * 5000):
        assert "from 1 to 1,000,000" in said(admin.post("/sources/1", max_pages=limit))
    assert admin.store.sites.sources(admin.site)[0].options.max_pages == 1_000_000


def test_the_webhook_needs_its_token(admin, write):
    def call(token):
        url = f"{admin.state.url}/api/v1/sites/default/sync"
        return httpx.post(url, headers={"Authorization": f"Bearer {token}"}).status_code

    assert call("none") == 401
    token = admin.post("/webhook").text.partition("Bearer ")[2].partition("&")[0]
    assert token not in admin.read("/sources")
    write({"cake.md": "# Cake\n\nA lemon cake costs 20 euros."})
    assert (call(token[1:]), call(token)) == (401, 202)
    assert admin.settle()["added"] == 1


def test_a_schedule_syncs_when_it_is_due(admin, write):
    admin.post("/schedule", sync_hours=1)
    write({"cake.md": "# Cake\n\nA lemon cake costs 20 euros."})
    with admin.store.database.writing() as db:
        db.exec_driver_sql("UPDATE jobs SET synced = synced - 3600")
    until(lambda: admin.store.pages.find(admin.site, "cake"))
    admin.settle()
    assert "20 euros" in admin.ask("How much is a lemon cake?")["text"]


def test_one_broken_source_does_not_hold_back_another(admin, write):
    folder = write({"more/a.md": "# More\n\nSome more text."})
    admin.post("/sources", kind="folder", location="more")
    admin.settle()
    (folder / "more/a.md").unlink()
    write({"cake.md": "# Cake\n\nA lemon cake costs 20 euros."})
    admin.post("/sync")
    assert admin.settle()["added"] == 1
    assert "Found no page to index" in admin.read("/sources")


def test_the_old_index_answers_while_a_new_one_is_built(admin):
    seen = []

    class Looking(IndexProgress):
        def embedded(self, done, total):
            if done < total:
                admin.post("/cards/new", **PARKING, status="published")
                seen.extend([admin.read("/sources/status"), admin.ask("Is there parking?")["text"]])

    Indexer(admin.store, admin.site, "minilm-multi", Looking()).run([])
    assert "Being built" in seen[0]
    assert "3 pending" in seen[0]
    assert admin.store.indexes.live(admin.site.id).profile == "minilm-multi"
    assert seen[1] == admin.ask("Is there parking?")["text"] == PARKING["answer"]


def test_a_stale_batch_is_refused(admin, write):
    store, site = admin.store, admin.site
    old, page = store.indexes.live(site.id), store.pages.find(site, "bread")[0].version
    passages = [passage for passage, _ in store.passages.of_page(old, page)]
    write({"bread.md": "# Bread\n\nA sourdough loaf costs 7 euros."})
    admin.post("/sync")
    admin.settle()
    with pytest.raises(StaleBatchError, match="page has changed"):
        store.passages.replace(old, page, "en", {None: passages})

    admin.post("/embedding", embedding="minilm-multi")
    admin.settle()
    with pytest.raises(StaleBatchError, match="no longer being indexed with e5-small-en"):
        store.vectors.add(old, old.weights, {"hash": np.eye(384)[0]})
