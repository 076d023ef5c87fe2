"""Times /search on 10,000 and 100,000 passages, beside bm25s and an exact NumPy scan.

python benchmarks/server/scale.py DATA

The passages are random pairs of those in DATA's index. Their vectors are random too.
"""

import random
import tempfile
from contextlib import suppress
from pathlib import Path

import bm25s
import numpy as np
import typer
from harness import API, fill_with_random_vectors, median_ms, passages, peak_megabytes, serving

from tabside.index import encoders
from tabside.index.build import Indexer
from tabside.index.corpus import Corpus
from tabside.index.report import IndexProgress
from tabside.store.sources import ContentSource
from tabside.store.store import Store

PER_PAGE = 100


class StopBeforeEmbedding(IndexProgress):
    def searchable(self, report):
        raise InterruptedError


def build(home, texts, size):
    (folder := home / "site").mkdir()
    for page in range(size // PER_PAGE):
        sections = (
            f"<h2>Part {n}</h2><p>{' '.join(random.sample(texts, 2))}</p>" for n in range(PER_PAGE)
        )
        (folder / f"{page}.html").write_text(f"<html lang=en><main>{''.join(sections)}</main>")
    store = Store(home)
    site = store.sites.ensure("default")
    source = store.sites.save_source(site, ContentSource(location=str(folder)))
    with suppress(InterruptedError):
        Indexer(store, site, progress=StopBeforeEmbedding()).run([source])
    fill_with_random_vectors(home)
    index = store.indexes.live(site.id)
    vectors = {hash: vector for _, hash, vector in store.vectors.after(index, 0)}
    return store, index, np.array([vectors[e.hash] for e in store.passages.entries(index)])


def top_ten(scores):
    return np.argpartition(-scores, 10)[:10]


def measure(home, texts, size):
    store, index, matrix = build(home, texts, size)
    questions = [" ".join(text.split()[:10]) for text in random.sample(texts, 100)]
    embedder = encoders.embedder_of(index)

    corpus = Corpus(store, index)
    corpus.vectors.catch_up(index.vector_revision)
    found = [
        np.isin(corpus.by_vector(vector, corpus.scope("en"), 10), top_ten(matrix @ vector)).mean()
        for vector in embedder.embed_queries(questions)
    ]

    with serving(home) as (http, process):

        def search(question):
            http.post(
                f"{API}/search", json={"question": question, "rerank": False}
            ).raise_for_status()

        ours, memory = median_ms(search, questions), peak_megabytes(process)

    keywords = bm25s.BM25()
    keywords.index(
        bm25s.tokenize([p.text for p in passages(home)], show_progress=False), show_progress=False
    )

    def plain(question):
        keywords.retrieve(bm25s.tokenize(question, show_progress=False), k=10, show_progress=False)
        top_ten(matrix @ embedder.embed_queries([question])[0])

    theirs = median_ms(plain, questions)
    print(
        f"{len(matrix):,} passages: /search {ours:.1f} ms, which is {ours / theirs:.2f} times the"
        f" baseline's {theirs:.1f} ms without HTTP; {memory} MB; {np.mean(found):.1%} of the top 10"
    )


def main(data: Path):
    random.seed(0)
    texts = [p.text.replace("<", " ") for p in passages(data) if 100 < len(p.text) < 400]
    for size in (10_000, 100_000):
        with tempfile.TemporaryDirectory() as home:
            measure(Path(home), texts, size)


if __name__ == "__main__":
    typer.run(main)
