from math import log2

import pytest

from tabside.evals.cases import QuestionCase
from tabside.evals.scoring import judge_answer, judge_search


def case(kind="answerable", **labels):
    return QuestionCase(line=1, question="Q", kind=kind, **labels)


def answered(text, url="/pages/1/a.html"):
    return {"status": "answered", "text": text, "sources": [{"url": url}]}


def passages(*urls):
    return {"passages": [{"url": f"/site/{url}", "text": f"Text {url}."} for url in urls]}


@pytest.mark.parametrize(
    ("labels", "text", "verdict"),
    [
        ({"answers": ["Paris", "Lyon"]}, "In LYON.", "right"),
        ({"answers": ["Paris"]}, "Parisian", "right"),
        ({"answers": ["Paris"], "pages": ["a.html"]}, "In Lyon.", "wrong"),
        ({"answers": ["Paris"]}, "Paris".ljust(1200), "right"),
        ({"answers": ["Paris"]}, "Paris".ljust(1201), "wrong"),
        ({"answers": ["apt  install\nfoo"]}, "Run apt\ninstall foo", "right"),
        ({"answers": [["$75", "60 days"]]}, "60 days, for $75", "right"),
        ({"answers": [["$75", "60 days"]]}, "$75", "wrong"),
        ({"answers": ["no"]}, "No, never.", "right"),
        ({"answers": ["no"]}, "At noon, I know.", "wrong"),
        ({"answers": ["No,"]}, "A piano, too.", "wrong"),
        ({"answers": ["$19"], "rejects": ["$190"]}, "US$190.", "wrong"),
        ({"answers": ["$19"], "rejects": ["$190"]}, "$19, not $1900", "right"),
        ({"answers": ["closed"], "rejects": ["yes"]}, "Eyes closed", "right"),
        ({"answers": ["closed"], "rejects": ["yes"]}, "Yes, closed", "wrong"),
        ({"answers": ["北京"], "rejects": ["上海"]}, "在北京和上海市", "wrong"),
    ],
)
def test_an_answer_is_judged_by_its_text(labels, text, verdict):
    assert judge_answer(case(**labels), answered(text)).verdict == verdict


@pytest.mark.parametrize(
    ("url", "page", "correct"),
    [
        ("/pages/1/es/a.html#x:~:text=b", "es/a.html", True),
        ("/pages/1/caf%C3%A9.html", "/café.html", True),
        ("https://example.com/a/#top", "https://example.com/a/", True),
        ("/pages/1/data.html", "a.html", False),
        ("/pages/1/b.html#/a.html", "a.html", False),
    ],
)
def test_without_answers_it_is_judged_by_its_source(url, page, correct):
    assert judge_answer(case(pages=[page]), answered("Text", url)).correct is correct


@pytest.mark.parametrize(
    ("kind", "refusal", "answer"),
    [("answerable", False, True), ("trap", True, False), ("unlabelled", None, None)],
)
def test_the_kind_says_whether_to_refuse(kind, refusal, answer):
    assert judge_answer(case(kind), {"status": "not_found"}).correct is refusal
    assert judge_answer(case(kind), answered("Text")).correct is answer


def test_only_the_first_source_counts():
    reply = answered("Text", "b.html")
    reply["sources"].append({"url": "a.html"})
    assert judge_answer(case(pages=["a.html"]), reply).verdict == "wrong"


@pytest.mark.parametrize("labels", [{"answers": ["Paris"]}, {"pages": ["paris.html"]}])
@pytest.mark.parametrize("reply", [{"status": "not_found"}, answered("In Lyon.")])
def test_an_answer_among_the_nearest_is_in_reach_but_not_right(labels, reply):
    assert judge_answer(case(**labels), reply).in_reach is False
    nearest = [{"url": "/paris.html", "text": "In Paris."}]
    judgement = judge_answer(case(**labels), reply | {"nearest": nearest})
    assert (judgement.correct, judgement.in_reach) == (False, True)


def test_small_talk_is_judged_by_its_intent():
    thanks = {"status": "answered", "intent": "thanks", "text": "Paris", "sources": []}
    assert judge_answer(case("chat", type="thanks"), thanks).correct
    assert not judge_answer(case("chat", type="goodbye"), thanks).correct
    assert not judge_answer(case(answers=["Paris"]), thanks).correct


def test_passages_are_counted_for_the_first_four_and_pages_for_ndcg():
    reply = passages("x#1", "x#2", "x#3", "y", "a#1", "a#2", "b")
    ranking = judge_search(case(pages=["a", "b", "c"], answers=["text y"]), reply)
    assert (ranking.page_first, ranking.page_in_four, ranking.answer_in_four) == (
        False,
        False,
        True,
    )
    assert ranking.ndcg_at_10 == pytest.approx((1 / 2 + 1 / log2(5)) / (1 + 1 / log2(3) + 1 / 2))


@pytest.mark.parametrize(("urls", "ndcg"), [(["a", "es/a"], 1), ([*"0123456789", "a"], 0), ([], 0)])
def test_ndcg_stays_within_its_bounds(urls, ndcg):
    ranking = judge_search(case(pages=["a"]), passages(*urls))
    assert (ranking.ndcg_at_10, ranking.correct) == (ndcg, bool(ndcg))
