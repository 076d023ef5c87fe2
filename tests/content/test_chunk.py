import itertools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tabside.content.chunk import CONTEXT_TOKENS, MAX_TOKENS, OVERLAP_TOKENS, chunk
from tabside.index import encoders
from tabside.text.document import Block, Document, Section
from tabside.text.sentences import split_sentences


@pytest.fixture(scope="module", params=["e5-small-en", "minilm-multi"])
def model(request):
    return encoders.embedder(request.param)


def page(*blocks, title="Guide", headings=("Care",), lang="en"):
    return Document("guide.html", title, lang, (Section(headings, "care", blocks),))


def paragraph(text):
    return Block("paragraph", (text,))


def quotable(passages):
    return [p.text[s.start : s.end] for p in passages for s in p.sentences]


def test_sections_do_not_share_a_passage(model):
    sections = (
        Section(("Plans",), "plans", ()),
        Section(("Plans", "Basic"), "basic", (paragraph("It costs $9."),)),
        Section(("Plans", "Plus"), "plus", (Block("list", ("Two visits", "Free parts")),)),
    )
    basic, plus = chunk(Document("p.html", "Shop", "en", sections), model)
    assert (basic.context, basic.anchor) == ("Shop › Plans › Basic", "basic")
    assert basic.text == "Basic\nIt costs $9."
    assert plus.text == "Plus\n• Two visits\n• Free parts"


def test_a_long_paragraph_is_split_between_sentences_with_an_overlap(model):
    sentences = [f"Rule {n} says that the chain needs oil." for n in range(150)]
    passages = chunk(page(paragraph(" ".join(sentences))), model)
    assert set(quotable(passages)) == {"Care", *sentences}
    for before, after in itertools.pairwise(passages):
        shared = [s for s in quotable([after]) if s in quotable([before])]
        assert 0 < sum(model.count_tokens(shared)) <= OVERLAP_TOKENS


def test_an_overlap_that_starts_mid_sentence_is_not_quotable(model):
    sentences = [f"Rule {n} says " + "that wheels turn and " * 20 + "stop." for n in range(8)]
    passages = chunk(page(paragraph(" ".join(sentences))), model)
    assert quotable(passages) == ["Care", *sentences]
    assert passages[1].sentences[0].start > 0


def test_a_long_table_is_split_between_rows(model):
    rows = tuple(f"Part: Spoke no. {n}; Price: ${n}.50" for n in range(200))
    passages = chunk(page(Block("table", rows)), model)
    assert len(passages) > 1
    assert set(quotable(passages)) == {"Care", *rows}


def test_a_list_stays_with_the_sentence_that_introduces_it(model):
    intro = paragraph("Wheels turn. " * 45 + "Bring these:")
    [passage] = chunk(page(intro, Block("list", ("A photo ID", "A card") * 8)), model)
    assert "Bring these:\n• A photo ID" in passage.text


def test_a_long_title_is_capped(model):
    [passage] = chunk(page(paragraph("Short."), title="endless title " * 400), model)
    assert model.count_tokens([passage.context])[0] <= CONTEXT_TOKENS
    assert passage.context.endswith("…")


WORDS = st.sampled_from(
    ["oil", "Chain.", "自行车链条需要定期上油", "ποδήλατο;", "x9f3a" * 40, "🚲", "a.b(c)", "—"]
)
LINES = st.lists(st.tuples(WORDS, st.integers(1, 300)), min_size=1, max_size=3).map(
    lambda runs: " ".join(" ".join([word] * times) for word, times in runs)
)
KINDS = st.sampled_from(["paragraph", "list", "table", "code"])
BLOCKS = st.builds(Block, KINDS, st.lists(LINES, min_size=1, max_size=2).map(tuple))


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.lists(BLOCKS, min_size=1, max_size=3), LINES)
def test_any_text_fits_the_model_and_none_is_lost(model, blocks, title):
    passages = chunk(page(*blocks, title=title), model)
    assert max(model.count_tokens([p.text for p in passages])) <= MAX_TOKENS
    assert max(model.count_tokens([p.with_context for p in passages])) <= model.passage_room
    kept = iter("".join(p.text for p in passages))
    written = "".join("".join(line.split()) for block in blocks for line in block.lines)
    assert all(char in kept for char in written)


@pytest.mark.parametrize(
    ("lang", "sentences"),
    [
        ("en", ["It costs $3.50 at 9 a.m. on Sundays. ", "Call os.path.join() first."]),
        ("de", ["Im 19. Jahrhundert gab es z. B. Hochräder. ", "Sie waren teuer."]),
        ("el", ["Πόσο κοστίζει; ", "Δέκα ευρώ."]),
        ("zh", ["我们周一休息。", "周二营业。"]),
    ],
)
def test_sentences_follow_the_language(lang, sentences):
    assert split_sentences("".join(sentences), lang) == sentences


@pytest.mark.parametrize("kind", ["code", "paragraph", "table"])
def test_the_tokenizer_never_gets_a_huge_block_whole(kind, monkeypatch):
    model, longest = encoders.embedder("e5-small-en"), []
    spans = model.token_spans
    monkeypatch.setattr(model, "token_spans", lambda text: longest.append(len(text)) or spans(text))
    passages = chunk(page(Block(kind, ("load the van " * 8000 + "omega",))), model)
    assert max(longest) <= 20_001
    assert passages[-1].text.endswith("omega")
