import re
from datetime import timedelta

import pytest
from admin.client import HOME

from tabside.answers.context import today
from tabside.answers.gaps import group_gaps, redact
from tabside.store import gaps as stored
from tabside.store.store import Store


@pytest.mark.parametrize(
    ("question", "kept"),
    [
        ("Write to ana.ruiz+x@shop.example.", "Write to [e-mail]."),
        ("I am ana (at) shop.example", "I am [e-mail]"),
        ("Call +34 612 34 56 78, or (555) 010-0199", "Call [number], or [number]"),
        ("Call 06.12.34.56.78 or ５５５０１４２", "Call [number] or [number]"),
        ("Tel.612 345 678 or phone-555-123-4567", "Tel.[number] or phone-[number]"),
        ("See https://a.example/?user=7 please", "See [link] please"),
        ("Open on 2026-12-24 at 10:30 for 1,500?", "Open on 2026-12-24 at 10:30 for 1,500?"),
    ],
)
def test_details_are_masked(question, kept):
    assert redact(question) == kept


def test_gaps_are_grouped_and_a_card_closes_them(admin):
    admin.ask("Do you have wifi?")
    assert group_gaps(admin.context) == []
    admin.post("/gaps")
    parking = ["Is there parking?", "is there PARKING", "Is there any parking nearby?"]
    for question in ["Are dogs allowed?", *parking, "When does the bakery open?"]:
        admin.ask(question)
    assert [(g.times, len(g.gaps)) for g in group_gaps(admin.context)] == [(3, 2), (1, 1)]

    link = re.search(r'href="([^"]*gap=\d+)"', admin.read("/gaps"))[1]
    typed = {name: admin.value(link, name) for name in ("gap",)} | {"also": parking[2]}
    admin.post(
        "/cards/new", question=parking[0], answer="Yes, four spaces.", status="published", **typed
    )
    assert {admin.ask(question)["text"] for question in parking} == {"Yes, four spaces."}
    assert [group.gaps[0].question for group in group_gaps(admin.context)] == ["Are dogs allowed?"]


def test_a_visitors_text_stays_text(admin):
    admin.post("/gaps")
    admin.api("events", unanswered='=HYPERLINK("x") <img src=x>', lang="<b>")
    assert "<img" not in admin.http.get(f"{HOME}/gaps").text
    assert "\"'=HYPERLINK" in admin.read("/gaps.csv")


def test_gaps_are_limited_in_age_and_number(tmp_path, monkeypatch):
    monkeypatch.setattr(stored, "MAX_GAPS", 3)
    store = Store(tmp_path)
    site = store.sites.ensure("shop")
    for question, age in [("a", 200), ("b", 100), ("c", 91), ("a", 90), ("d", 0)]:
        store.gaps.add(site, question, "en", today() - timedelta(age))
    long_ago = today() - timedelta(200)
    assert [gap.question for gap in store.gaps.all(site, long_ago)] == ["a", "d", "c"]
    store.gaps.expire(today())
    assert [gap.question for gap in store.gaps.all(site, long_ago)] == ["a", "d"]
