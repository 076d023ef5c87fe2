"""What a release has written must open whole in every later one, and survive a copy.

tests/fixtures/store-N.sql is a dump of a store at migration N. Add one with each migration.
"""

import sqlite3
from pathlib import Path

import pytest
from databases import open_store
from sqlalchemy import select

from tabside import TabsideError
from tabside.answers.activation import live_roles
from tabside.answers.assistant import Assistant
from tabside.answers.cards import parse_card
from tabside.answers.context import SiteContext
from tabside.answers.messages import AskRequest
from tabside.store import schema
from tabside.store.database import versions
from tabside.store.store import Store
from tabside.store.transfer import copy_store

FIXTURES = Path(__file__).parents[1] / "fixtures"


def restored(version, folder):
    folder.mkdir()
    with sqlite3.connect(folder / "tabside.db") as db:
        db.executescript((FIXTURES / f"store-{version}.sql").read_text("utf-8"))
    return Store(folder)


def rows(store):
    kept = [table for table in schema.metadata.sorted_tables if table not in schema.TRANSIENT]
    with store.database.reading() as db:
        return {t.name: db.execute(select(t).order_by(*t.primary_key)).all() for t in kept}


def answer(store, question):
    return Assistant(store).ask(store.sites.get("default"), AskRequest(question=question)).text


@pytest.mark.parametrize("version", sorted(file.stem[-4:] for file in FIXTURES.glob("store-*.sql")))
def test_an_earlier_store_opens_and_answers(tmp_path, version):
    store = restored(version, tmp_path / "old")
    assert store.sites.get("default").settings.title == "Café"
    assert "6 euros" in answer(store, "How much is a sourdough loaf?")


def test_an_activated_writer_stays_when_the_default_changes(tmp_path):
    store = restored("0005", tmp_path / "old")
    site = store.sites.get("default")
    assert (site.settings.writer, site.settings.mobile_writer) == ("smollm2-1.7b", "answers-360m")
    assert live_roles(SiteContext(store, Assistant(store), site, None)) == ["writer"]


def test_a_copy_there_and_back_holds_everything(tmp_path):
    original = restored(versions()[-1], tmp_path / "old")
    assert all(rows(original).values())
    there, back = open_store(tmp_path / "there"), Store(tmp_path / "back")
    copy_store(original, there, print)
    copy_store(there, back, print)
    assert rows(back) == rows(original)
    assert "four spaces" in answer(there, "Is there parking?")
    assert there.accounts.verify("ana", "a long enough password")

    site = there.sites.get("default")
    there.cards.write(site, [(None, parse_card("New?", "Yes."))], "a test")
    assert [*there.cards.all(site)] == [1, 3]
    with pytest.raises(TabsideError, match="is not empty"):
        copy_store(original, there, print)


def test_an_empty_database_is_no_backup(tmp_path):
    with pytest.raises(TabsideError, match="has no site"):
        copy_store(open_store(tmp_path / "wrong"), Store(tmp_path / "backup"), print)
