from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tabside.errors import TabsideError
from tabside.models import catalogue
from tabside.models.encoders import Embedder
from tabside.models.runtime import BATCH_TOKENS, MAX_PADDING, batches


@pytest.fixture(scope="module", params=["e5-small-en", "minilm-multi"])
def embedder(request):
    return Embedder(catalogue.embedder(request.param))


def test_a_question_is_nearest_to_its_answer(embedder):
    passages = embedder.embed_passages(
        ["Cats purr.", "Delivery costs five euros.", "We open at nine."]
    )
    assert passages.dtype == np.float32
    assert np.linalg.norm(passages, axis=1) == pytest.approx([1, 1, 1], abs=1e-5)
    assert (passages @ embedder.embed_queries(["How much is shipping?"])[0]).argmax() == 1


def test_a_vector_does_not_depend_on_its_batch_or_thread(embedder):
    texts = ["word " * count for count in (30, 1, 29, 60, 28)]
    with ThreadPoolExecutor(4) as pool:
        alone = np.concatenate(list(pool.map(lambda text: embedder.embed_passages([text]), texts)))
    assert embedder.embed_passages(texts) == pytest.approx(alone, abs=1e-5)


def test_a_passage_may_fill_the_room_but_is_never_cut(embedder):
    fits, too_long = (" ".join(["a"] * (embedder.passage_room + extra)) for extra in (0, 1))
    room = embedder.passage_room
    assert embedder.count_tokens([fits, too_long, ""]) == [room, room + 1, 0]
    assert embedder.embed_passages([fits]).shape == (1, 384)
    with pytest.raises(TabsideError, match="513 tokens"):
        embedder.embed_passages(["short", too_long])


def test_spans_are_in_characters(embedder):
    text = "🙂 café door"
    spans = embedder.token_spans(text)
    assert [len(spans)] == embedder.count_tokens([text])
    assert [text[start:end].strip() for start, end in spans[-2:]] == ["café", "door"]


def test_references_are_the_embedders_own_vectors(embedder):
    references = embedder.artifact.references
    assert len(references) == 4
    question = references[0].text.removeprefix(embedder.profile.query_prefix)
    assert embedder.embed_queries([question])[0] == pytest.approx(references[0].vector, abs=1e-4)


def test_nothing_in_gives_nothing_out(embedder):
    assert embedder.embed_passages([]).shape == (0, 384)


@given(st.lists(st.integers(1, 512)))
def test_batches_hold_every_text_once_within_their_bounds(lengths):
    groups = list(batches(lengths))
    assert sorted(index for group in groups for index in group) == list(range(len(lengths)))
    for group in groups:
        sizes = [lengths[index] for index in group]
        assert max(sizes) * len(sizes) <= BATCH_TOKENS
        assert min(sizes) >= max(sizes) * (1 - MAX_PADDING)
