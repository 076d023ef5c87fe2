import numpy as np
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from databases import ON_MARIADB, open_store

from tabside import TabsideError
from tabside.store.schema import metadata
from tabside.store.store import Store


@pytest.fixture
def store(tmp_path):
    return open_store(tmp_path)


@pytest.mark.skipif(ON_MARIADB, reason="its first schema is made from the declared one")
def test_the_migrations_build_the_declared_schema(store):
    with store.database.reading() as db:
        assert compare_metadata(MigrationContext.configure(db), metadata) == []


def test_a_store_from_a_later_release_is_refused(store, tmp_path):
    with store.database.writing() as db:
        db.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(TabsideError, match="newer Tabside"):
        open_store(tmp_path)


def test_a_file_that_is_no_database_is_named_and_left_alone(tmp_path):
    (tmp_path / "tabside.db").write_text("notes " * 100)
    with pytest.raises(TabsideError, match=r"tabside\.db: file is not a database"):
        Store(tmp_path)
    assert (tmp_path / "tabside.db").read_text() == "notes " * 100


def test_settings_belong_to_one_site_and_last(store, tmp_path):
    store.sites.configure(store.sites.ensure("shop"), {"origins": ["HTTPS://Shop.Example:443/a"]})
    store.sites.ensure("blog")
    blog, shop = open_store(tmp_path).sites.all()
    assert shop.settings.origins == ("https://shop.example",)
    assert blog.settings.origins == ()


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"threshold": 2}, "threshold: Input should be less than or equal to 1"),
        ({"origins": ["shop.example"]}, "not an origin"),
        ({"origins": ["https://a.example; script-src *"]}, "not an origin"),
        ({"colour": "red"}, "no setting 'colour'"),
    ],
)
def test_a_bad_setting_changes_nothing(store, change, complaint):
    site = store.sites.ensure("shop")
    with pytest.raises(TabsideError, match=complaint):
        store.sites.configure(site, {"title": "New"} | change)
    assert store.sites.get("shop") == site


@pytest.mark.parametrize(
    ("weights", "vector", "complaint"),
    [
        ("other", [1, 0, 0], "wrong profile"),
        ("abc", [1, 0], "wrong length: 2, not 3"),
        ("abc", [1, 0, np.nan], "not finite"),
        ("abc", [1, 1, 0], "norm of 1.414"),
    ],
)
def test_a_bad_vector_is_refused_with_its_batch(store, weights, vector, complaint):
    index = store.indexes.ensure(store.sites.ensure("shop").id, "tiny", "abc", 3, chosen=True)
    with pytest.raises(TabsideError, match=complaint):
        store.vectors.add(index, weights, {"good": np.eye(3)[0], "bad": np.array(vector)})
    assert list(store.vectors.after(index, 0)) == []
