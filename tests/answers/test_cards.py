"""A published card answers ahead of any page, and whole."""

import pytest

from tabside.answers.cards import parse_card
from tabside.index.build import Indexer

PAGES = {
    "faq.md": "# FAQ\n\n## Do you sell gift cards?\n\nYes. Gift cards are sold at the till.\n\n"
    "## When do you open?\n\nWe open at nine."
}
ANSWER = "Not any more, sorry.\n\n" + "Old ones can still be spent in the shop. " * 40 + "Enjoy."


@pytest.fixture
def server(serve):
    server = serve(PAGES)
    cards = {"Do you sell gift cards?": ANSWER, "Can I talk to a person?": "Ring the bell."}
    written = [(None, parse_card(*card, "en", published=True)) for card in cards.items()]
    server.store.cards.write(server.site, written, "a test")
    Indexer(server.store, server.site).run([])
    return server


def test_a_card_wins_its_question_and_close_wordings_but_no_other(server):
    for question in ("Do you sell gift cards?", "do u sell giftcards", "can i buy a gift card"):
        reply = server.ask(question)
        assert reply["text"].split() == ANSWER.split(), question
        assert [block["kind"] for block in reply["blocks"]] == ["paragraph"] * 2
    assert server.ask("can i talk to a person")["text"] == "Ring the bell."
    assert server.ask("thanks")["intent"] == "thanks"
    assert server.ask("When do you open?")["text"] == "We open at nine."
