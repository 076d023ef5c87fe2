"""The server's side. The runs are given here; tests/browser/test_admin.py has a real one."""

import json

import httpx
import pytest
from admin.client import HOME, said

from tabside.admin.settings import configure
from tabside.routing import preview

QUESTION = "How much does a sourdough loaf cost?"
CARD = {"question": "Is there parking?", "answer": "Yes, four spaces.", "status": "published"}


@pytest.fixture
def owner(admin):
    admin.store.sites.configure(
        admin.site, {"writer": "smollm2-135m", "cpu_writer": "smollm2-135m"}
    )
    return admin


def live(admin, page="https://shop.example", **headers):
    url = f"{admin.state.url}/api/v1/sites/default/config"
    return httpx.get(url, headers={"Tabside-Page": page, **headers}).json()["live"]


def ticket_for(admin, role="writer"):
    return admin.value(f"{HOME}/live/{role}", "ticket")


def activate(admin, role="writer", keep="no", ticket=None, tier="device"):
    runs = json.dumps([{"question": QUESTION, "tier": tier}])
    return said(
        admin.post(f"/live/{role}", ticket=ticket or ticket_for(admin, role), runs=runs, keep=keep)
    )


def test_only_the_owners_preview_needs_no_activation(owner):
    cookie = {"Cookie": f"{preview.LINK_COOKIE}={preview.token(owner.store)}"}
    assert "writer" in live(owner, owner.state.url, **cookie)
    assert live(owner, **cookie) == live(owner, "http://localhost:3000", **cookie) == []
    assert live(owner, owner.state.url) == []


def test_a_general_writer_can_be_switched_to_the_taught_one(owner):
    activate(owner)
    assert "Switch to Answers 360M" in owner.read("/live")
    assert "no model that it would replace" in said(owner.post("/live/cpu_writer/upgrade"))
    assert "quotes until you activate" in said(owner.post("/live/writer/upgrade"))
    assert (owner.site.settings.writer, live(owner)) == ("answers-360m", [])
    assert "Switch to" not in owner.read("/live")


def test_a_test_counts_only_for_what_it_ran_on(owner):
    ticket = ticket_for(owner)
    assert "at least one answer" in activate(owner, tier="quote")
    assert "not run for this site and model" in activate(owner, "cpu_writer", ticket=ticket)
    assert "not run for this site and model" in activate(owner, ticket=f"x{ticket}")
    owner.post("/cards/new", **CARD)
    assert "the content has changed" in activate(owner, keep="yes", ticket=ticket)
    assert live(owner) == []
    assert "are live" in activate(owner)
    assert live(owner) == ["writer"]
    assert next(iter(owner.store.history.all(owner.site).values())).cards.keys() == {1}


@pytest.mark.parametrize(
    ("change", "left", "reason"),
    [
        ({"color": "#aa0000", "title": "Shop", "gaps": True}, ["writer", "cpu_writer"], ""),
        ({"writer": "none"}, ["cpu_writer"], "the model has changed"),
        ({"instructions": "Be brief."}, [], "instructions or search settings"),
    ],
)
def test_a_change_withdraws_the_matching_activation_for_good(owner, change, left, reason):
    for role in ("writer", "cpu_writer"):
        activate(owner, role, keep="yes")
    before = owner.site.settings.model_dump()
    told = " ".join(configure(owner.context, change))
    assert reason in told
    assert bool(told) == bool(reason)
    assert live(owner) == left
    configure(owner.context, before)
    assert live(owner) == left
    assert owner.ask(QUESTION)["status"] == "answered"


def test_routine_changes_keep_it_only_if_the_owner_chose_so(owner, write):
    activate(owner, "writer", keep="yes")
    activate(owner, "cpu_writer", keep="no")
    owner.post("/sync")
    owner.settle()
    owner.post("/cards/new", **CARD | {"status": "draft"})
    assert live(owner) == ["writer", "cpu_writer"]

    assert "the content has changed" in said(owner.post("/cards/1", **CARD))
    write({"bread.md": "# Bread\n\nA sourdough loaf costs 7 euros."})
    owner.post("/sync")
    owner.settle()
    assert live(owner) == ["writer"]

    write({"bread.md": "# Bread\n\nWe have stopped baking."})
    owner.post("/sync")
    owner.settle()
    assert live(owner) == []
    assert f"the answer to “{QUESTION}” was lost" in owner.read("")


def test_a_new_index_withdraws_it(owner):
    activate(owner, keep="yes")
    owner.post("/embedding", embedding="minilm-multi")
    assert "index has been replaced" in owner.settle()["notices"][0]
    assert live(owner) == []
