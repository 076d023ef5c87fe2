"""Times a folder's first indexing and an idle sync, and embedding beside sentence-transformers.

python benchmarks/server/indexing.py FOLDER
"""

import tempfile
from pathlib import Path

import typer
from harness import passages, timed
from sentence_transformers import SentenceTransformer

from tabside.index import encoders
from tabside.index.build import Indexer
from tabside.store.sources import ContentSource
from tabside.store.store import Store


def main(folder: Path):
    with tempfile.TemporaryDirectory() as home:
        store = Store(Path(home))
        site = store.sites.ensure("default")
        source = store.sites.save_source(site, ContentSource(location=str(folder.resolve())))
        first, again = (timed(Indexer(store, site).run, [source])[1] for _ in range(2))
        print(f"First run {first:.1f} s. A sync with nothing changed takes {again / first:.1%}")
        embedder = encoders.embedder_of(store.indexes.live(site.id))
        texts = [passage.with_context for passage in passages(Path(home))][:300]

    profile = embedder.profile
    reference = SentenceTransformer(profile.repository, revision=profile.revision, device="cpu")
    prefixed = [profile.passage_prefix + text for text in texts]
    reference.encode(prefixed[:8])
    ours, our_seconds = timed(embedder.embed_passages, texts)
    theirs, their_seconds = timed(lambda: reference.encode(prefixed, normalize_embeddings=True))
    print(
        f"Embedding {len(texts) / our_seconds:.1f} passages a second,"
        f" {their_seconds / our_seconds:.2f} times as fast as sentence-transformers,"
        f" at a cosine of at least {(ours * theirs).sum(axis=1).min():.4f} to it"
    )


if __name__ == "__main__":
    typer.run(main)
