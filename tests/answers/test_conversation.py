"""Small talk, follow-ups and the visitor's language, with the real judge."""

import pytest
from conftest import JUDGE_MISSES

ASKED_PRICE = [{"question": "How much is the Commuter plan?", "answer": "$19 a month."}]


@pytest.mark.parametrize(
    ("message", "intent", "lang"),
    [
        ("hi", "greeting", "en"),
        ("thanks!", "thanks", "en"),
        ("are you a bot?", "about", "en"),
        ("let me talk to a real person", "human", "en"),
        ("that was no help at all", "complaint", "en"),
        ("au revoir", "goodbye", "fr"),
        ("muchas gracias", "thanks", "es"),
    ],
)
def test_small_talk_gets_a_fitting_reply(example_server, message, intent, lang):
    reply = example_server.ask(message, history=ASKED_PRICE)
    assert (reply["status"], reply["intent"], reply["lang"]) == ("answered", intent, lang)
    assert reply["sources"] == reply["blocks"] == []
    assert ("hello@wrenwheel.example" in reply["text"]) == (intent in ("human", "complaint"))


def test_a_greeting_before_a_question_is_a_question(example_server):
    assert "$75" in example_server.ask("hi! how much is a standard tune-up? thanks")["text"]


def test_a_follow_up_is_read_with_the_question_before(example_server):
    reply = example_server.ask("And Longhaul?", history=ASKED_PRICE)
    assert "$34" in reply["text"]
    assert reply["follow_up"]


@JUDGE_MISSES
def test_that_means_what_was_just_answered(example_server):
    history = [{"question": "my tire is flat", "answer": "We do flat tire repairs while you wait."}]
    assert "Flat" in example_server.ask("how much is that?", history=history)["text"]


@pytest.mark.parametrize("question", ["How much is an iPhone?", "And who painted the Mona Lisa?"])
def test_a_new_topic_inherits_no_passage(example_server, question):
    assert example_server.ask(question, history=ASKED_PRICE)["status"] == "not_found"


def test_a_new_question_does_not_get_the_last_answer(example_server):
    question = "can i return a helmet"
    last = example_server.ask(question)["text"]
    reply = example_server.ask("Where are you?", history=[{"question": question, "answer": last}])
    assert (reply["follow_up"], reply["intent"]) == (False, "question")
    assert reply["text"] != last


def test_a_rewritten_question_is_searched_beside_the_original(example_server):
    reply = example_server.ask("the dearest one", rewritten="How much is the Longhaul plan?")
    assert "$34" in reply["text"]


@pytest.mark.parametrize("message", ["C++", "thx"])
def test_a_short_message_takes_the_language_of_the_conversation_then_the_page(
    example_server, message
):
    spanish = [{"question": "¿A qué hora abren los sábados?"}]
    assert example_server.ask(message, history=spanish, page_lang="de")["lang"] == "es"
    assert example_server.ask(message, page_lang="de")["lang"] == "de"
    assert example_server.ask(message)["lang"] == "en"
