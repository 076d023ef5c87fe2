import socket

import numpy as np
import pytest
from databases import mariadb, open_store

from tabside import TabsideError
from tabside.index.corpus import CorpusCache
from tabside.store.mariadb import _check_version
from tabside.store.sources import ContentSource
from tabside.store.store import Store
from tabside.text.document import Document
from tabside.text.passage import Passage


def filled(store, name, languages, random):
    """A site with this many random passages in each language."""
    site = store.sites.ensure(name)
    source = store.sites.save_source(site, ContentSource("/site"))
    index = store.indexes.ensure(site.id, "tiny", "abc", 384, True)
    vectors = {}
    for lang, count in languages.items():
        page = store.pages.save(source, Document(lang, lang, lang, ()), None)
        passages = [Passage("", "", "", f"{lang} {n}", ()) for n in range(count)]
        store.passages.replace(index, page, lang, {None: passages})
        values = random.normal(size=(count, 384))
        vectors[lang] = dict(
            zip(
                (p.hash for p in passages),
                values / np.linalg.norm(values, axis=1)[:, None],
                strict=True,
            )
        )
        store.vectors.add(index, "abc", vectors[lang])
    return CorpusCache(store).current(store.indexes.newest(site.id)), vectors


def test_a_rare_language_and_a_small_site_get_the_exact_nearest(tmp_path):
    store, random = open_store(tmp_path), np.random.default_rng(0)
    large, small = (
        filled(store, "large", {"en": 2000, "es": 15}, random),
        filled(store, "small", {"en": 15}, random),
    )
    for (corpus, vectors), lang in ((large, "en"), (large, "es"), (small, "en")):
        for query in random.normal(size=(5, 384)).astype(np.float32):
            exact = sorted(vectors[lang], key=lambda hash: -vectors[lang][hash] @ query)[:10]
            assert [
                corpus.hashes[row] for row in corpus.by_vector(query, corpus.scope(lang), 10)
            ] == exact


@pytest.mark.mariadb
def test_vectors_are_in_a_vector_column_that_a_wider_model_does_not_fit(tmp_path):
    store = open_store(tmp_path)
    [(_, table)] = mariadb().run(f"SHOW CREATE TABLE {store.database.name.split()[0]}.vectors")
    assert "vector(1024)" in table
    with pytest.raises(TabsideError, match="wide has 1536 dimensions"):
        store.indexes.ensure(store.sites.ensure("shop").id, "wide", "abc", 1536, True)


@pytest.mark.parametrize("version", ["10.11.14-MariaDB-0+deb12u2", "11.4.8-MariaDB", "12.0.1"])
def test_an_older_or_other_server_is_refused(version):
    with pytest.raises(TabsideError, match=r"need MariaDB 11\.8"):
        _check_version(version)


def test_an_error_does_not_show_the_password(tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(TabsideError, match="shop on 127") as error:
            Store(tmp_path, f"mariadb://ana:sesame@127.0.0.1:{closed.getsockname()[1]}/shop")
    assert "sesame" not in str(error.value)
