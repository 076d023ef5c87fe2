"""Search and quotes over HTTP, with the real encoders."""

from urllib.parse import unquote

import pytest

from tabside.search.quote import MAX_LENGTH

ASKED_PRICE = [{"question": "How much is the Commuter plan?", "answer": "$19 a month."}]


@pytest.mark.parametrize(
    ("question", "expected", "page"),
    [
        ("How much is a standard tune-up?", "Price: $75", "prices.html"),
        ("What time do you open on Saturday?", "8:30", "visit.html"),
        ("What does the Commuter plan include?", "• Unlimited flat tire repairs", "plans.html"),
        ("Are dogs allowed?", "Dogs are welcome", "visit.html"),
        ("What is your address?", "27 Ropewalk Lane", "contact.html"),
        ("¿Cuánto cuesta el plan Commuter?", "$19 al mes", "es/planes.html"),
        ("¿A qué hora abren los sábados?", "8:30", "es/visitanos.html"),
        ("Est-ce que vous louez des tandems ?", "tandem", "rentals.html"),
    ],
)
def test_the_quote_is_the_sites_own_answer(example_server, question, expected, page):
    reply = example_server.ask(question)
    assert (reply["status"], reply["tier"]) == ("answered", "quote")
    assert expected in reply["text"]
    [source] = reply["sources"]
    assert reply["text"] in source["text"]
    assert source["url"].partition("#")[0].endswith(page)


@pytest.mark.parametrize(
    "question",
    ["Who won the 1998 World Cup?", "¿Cuál es la capital de Perú?", "Do you sell skis?", "Hello!"],
)
def test_what_the_site_does_not_cover_is_refused_with_the_contact(example_server, question):
    reply = example_server.ask(question)
    assert (reply["status"], reply["sources"]) == ("not_found", [])
    assert "hello@wrenwheel.example" in reply["text"]
    assert len(reply["nearest"]) == (0 if question == "Hello!" else 3)


def test_a_follow_up_is_read_with_the_question_before(example_server):
    reply = example_server.ask("And Longhaul?", history=ASKED_PRICE)
    assert "$34" in reply["text"]
    assert reply["follow_up"]


@pytest.mark.parametrize("question", ["How much is an iPhone?", "And who painted the Mona Lisa?"])
def test_a_new_topic_inherits_no_passage(example_server, question):
    assert example_server.ask(question, history=ASKED_PRICE)["status"] == "not_found"


def test_a_rewritten_question_is_searched_beside_the_original(example_server):
    reply = example_server.ask("the dearest one", rewritten="How much is the Longhaul plan?")
    assert "$34" in reply["text"]


def test_an_faq_gives_its_answer_and_a_yes_only_to_its_own_question(serve):
    server = serve(
        {"faq.md": "# FAQ\n\n## Can I pay in instalments?\n\nYes. Orders can be paid over a year."},
        threshold=0,
    )
    assert server.ask("Can I pay in instalments?")["text"].startswith("Yes. Orders")
    assert server.ask("Can I pay by cheque?")["text"].startswith("Orders")


def test_a_long_sentence_is_shortened_visibly_and_linked_to_its_place(serve):
    sentence = "The tram-stop is beside " + "the old market and " * 30 + "the river."
    server = serve({"way.md": f"# Directions\n\n{sentence}"})
    reply = server.ask("Where is the tram stop?")
    assert len(reply["text"]) <= MAX_LENGTH
    assert reply["text"].endswith(" …")
    assert ":~:text=The tram-stop is beside" in unquote(reply["sources"][0]["url"])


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


def test_a_sentence_that_runs_on_into_a_listing_is_quoted_with_it(serve):
    page = "# Files\n\nTo list the files of a package execute the command\n\n    dpkg -L foo\n"
    reply = serve({"files.md": page}).ask("How do I list a package's files?")
    assert reply["text"].endswith("dpkg -L foo")
