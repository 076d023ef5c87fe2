import shutil

import pytest
from databases import open_store

from tabside import TabsideError
from tabside.answers.assistant import Assistant
from tabside.answers.messages import SearchRequest
from tabside.index.build import Indexer
from tabside.index.report import IndexProgress
from tabside.store.sources import ContentSource

PAGES = {
    "hours.md": "# Hours\n\n## Weekdays\n\nWe open at nine.\n\n## Sundays\n\nWe are closed.",
    "prices.md": "# Prices\n\nA puncture repair costs $15 at our workshop.",
}


class Shop:
    def __init__(self, store, folder, name="default"):
        self.store, self.folder = store, folder
        self.site = store.sites.ensure(name)
        self.assistant = Assistant(store)

    def index(self, profile=None, watcher=None):
        return Indexer(self.store, self.site, profile, watcher).run(
            [ContentSource(str(self.folder))]
        )

    def search(self, question):
        reply = self.assistant.search(self.site, SearchRequest(question=question))
        return [passage.text for passage in reply.passages]

    @property
    def live(self):
        return self.store.indexes.live(self.site.id)


class Interrupt(IndexProgress):
    """Injects a fault: stops the run once this many passages have vectors."""

    def __init__(self, after):
        self.after = after

    def embedded(self, done, total):
        if done >= self.after:
            raise KeyboardInterrupt


@pytest.fixture
def shop(tmp_path, write):
    return Shop(open_store(tmp_path / "data"), write(PAGES))


def test_a_second_run_embeds_nothing(shop):
    first, second = shop.index(), shop.index()
    assert (first.added, first.embedded, first.profile) == (2, 3, "e5-small-en")
    assert (second.unchanged, second.embedded) == (2, 0)


def test_an_edit_embeds_only_its_passage_and_is_seen_at_once(shop, write):
    shop.index()
    assert "nine" in shop.search("When do you open on weekdays?")[0]
    write({"hours.md": PAGES["hours.md"].replace("nine", "ten")})
    report = shop.index()
    assert (report.changed, report.embedded) == (1, 1)
    assert "ten" in shop.search("When do you open on weekdays?")[0]
    assert len(list(shop.store.vectors.after(shop.live, 0))) == 3


def test_a_deleted_page_leaves_the_index(shop):
    shop.index()
    (shop.folder / "prices.md").unlink()
    assert shop.index().removed == 1
    assert not any("puncture" in text for text in shop.search("puncture"))


def test_a_source_that_turns_up_empty_removes_nothing(shop):
    shop.index()
    shutil.rmtree(shop.folder)
    shop.folder.mkdir()
    with pytest.raises(TabsideError, match="the index is unchanged"):
        shop.index()
    assert "$15" in shop.search("puncture")[0]


def test_a_source_with_no_pages_is_not_remembered(shop, tmp_path):
    shop.folder = tmp_path / "empty"
    shop.folder.mkdir()
    with pytest.raises(TabsideError, match="Found no page"):
        shop.index()
    assert shop.store.sites.sources(shop.site) == []


def test_keywords_work_before_any_vector(shop):
    with pytest.raises(KeyboardInterrupt):
        shop.index(watcher=Interrupt(after=0))
    assert shop.live.vector_revision == 0
    assert "$15" in shop.search("punctures")[0]


def test_an_interrupted_run_resumes(shop, write):
    write({f"part{n}.txt": f"Spare part number {n} is kept on the shelf." for n in range(60)})
    with pytest.raises(KeyboardInterrupt):
        shop.index(watcher=Interrupt(after=1))
    done = len(list(shop.store.vectors.after(shop.live, 0)))
    assert 0 < done < 63
    assert shop.index().embedded == 63 - done


def test_the_old_profile_answers_until_the_new_one_is_complete(shop):
    shop.index()
    with pytest.raises(KeyboardInterrupt):
        shop.index("minilm-multi", Interrupt(after=0))
    assert shop.live.profile == "e5-small-en"
    assert "$15" in shop.search("puncture")[0]
    assert shop.index().embedded == 3
    assert shop.live.profile == "minilm-multi"
    assert "$15" in shop.search("puncture")[0]


def test_sites_in_one_store_do_not_mix(shop, tmp_path):
    (tmp_path / "cafe").mkdir()
    (tmp_path / "cafe/prices.md").write_text("# Prices\n\nA coffee costs $3 at the counter.")
    cafe = Shop(shop.store, tmp_path / "cafe", "cafe")
    shop.index()
    cafe.index()
    assert cafe.search("What does a puncture repair cost?") == ["A coffee costs $3 at the counter."]
    assert not any("coffee" in text for text in shop.search("coffee"))


def test_a_second_indexer_is_turned_away(shop):
    with shop.store.sole_indexer(shop.site), pytest.raises(TabsideError, match="Another process"):
        shop.index()
