"""Search and quotes over HTTP, with the real encoders."""

import pytest
from conftest import JUDGE_MISSES


@pytest.mark.parametrize(
    ("question", "expected", "page"),
    [
        ("How much is a standard tune-up?", "Price: $75", "prices.html"),
        ("What time do you open on Saturday?", "8:30", "visit.html"),
        ("What does the Commuter plan include?", "• Unlimited flat tire repairs", "plans.html"),
        ("Are dogs allowed?", "Dogs are welcome", "visit.html"),
        ("What is your address?", "27 Ropewalk Lane", ("contact.html", "visit.html")),
        ("¿Cuánto cuesta el plan Commuter?", "$19 al mes", "es/planes.html"),
        ("¿A qué hora abren los sábados?", "8:30", "es/visitanos.html"),
        pytest.param(
            "Est-ce que vous louez des tandems ?", "tandem", "rentals.html", marks=JUDGE_MISSES
        ),
    ],
)
def test_the_quote_is_the_sites_own_answer(example_server, question, expected, page):
    reply = example_server.ask(question)
    assert (reply["status"], reply["tier"]) == ("answered", "quote")
    assert expected in reply["text"]
    source = reply["sources"][0]
    assert expected in source["text"]
    assert source["url"].partition("#")[0].endswith(page)


@pytest.mark.parametrize(
    "question",
    ["Who won the 1998 World Cup?", "¿Cuál es la capital de Perú?", "Do you sell skis?"],
)
def test_what_the_site_does_not_cover_is_refused_with_the_contact(example_server, question):
    reply = example_server.ask(question)
    assert (reply["status"], reply["sources"]) == ("not_found", [])
    assert "hello@wrenwheel.example" in reply["text"]
    assert len(reply["nearest"]) == 3


def test_the_owner_sets_the_threshold(serve):
    pages = {"hours.md": "# Hours\n\nThe workshop opens at 9:00 on Saturdays."}
    assert serve(pages).ask("When does the workshop open?")["status"] == "answered"
    assert serve(pages, threshold=1).ask("When does the workshop open?")["status"] == "not_found"


def test_a_withdrawn_page_is_neither_found_nor_quoted(serve):
    server = serve({"sale.md": "# Sale\n\nAll helmets cost $10.", "a.md": "# Hours\n\nFrom nine."})
    assert "$10" in server.ask("How much are helmets?")["text"]
    [source] = server.store.sites.sources(server.site)
    server.store.pages.set_published(source, "sale.md", False)
    assert "$10" not in str([server.ask("How much are helmets?"), server.search("helmets")])


@pytest.mark.parametrize(("question", "lang"), [("bike rental", "en"), ("alquiler de bicis", "es")])
def test_search_keeps_to_the_language_the_limits_and_its_order(example_server, question, lang):
    assert len(example_server.search(question)) == 4
    passages = example_server.search(question, limit=12, per_page=2)
    pages = [passage["url"].partition("#")[0] for passage in passages]
    scores = [passage["score"] for passage in passages]
    assert {passage["lang"] for passage in passages} == {lang}
    assert (len(pages), max(map(pages.count, pages))) == (12, 2)
    assert scores == sorted(scores, reverse=True)
