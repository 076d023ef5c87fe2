"""Knowledge cards."""

from fastapi import HTTPException, Response

from tabside.errors import TabsideError
from tabside.owner import changes
from tabside.owner.card_files import export_cards, read_cards
from tabside.owner.gaps import close_gaps, group_of
from tabside.server.admin.pages import PER_PAGE, Skip
from tabside.server.admin.routes import site_router
from tabside.server.admin.visit import Manager, SiteVisit, download
from tabside.sources.cards import MOST_WORDINGS, Card

router = site_router()


@router.get("/cards")
def listing(visit: Manager, q: str = "", lang: str = "", skip: Skip = 0) -> Response:
    cards = visit.desk.store.cards.all(visit.desk.site)
    found = [
        (number, card)
        for number, card in reversed(cards.items())
        if lang in ("", card.lang)
        and q.strip().casefold() in f"{card.question} {card.answer}".casefold()
    ]
    context = {"q": q, "lang": lang, "languages": sorted({card.lang for card in cards.values()})}
    rows = found[skip : skip + PER_PAGE + 1]
    return visit.page("cards", rows=rows, skip=skip, per_page=PER_PAGE, **context)


@router.get("/cards.csv")
def export(visit: Manager) -> Response:
    cards = visit.desk.store.cards.all(visit.desk.site).values()
    return download(f"{visit.desk.site.name}-cards.csv", export_cards(cards))


@router.post("/cards/import")
def import_file(visit: Manager) -> Response:
    name, content = visit.files("file")[0]
    cards = read_cards(name, content, visit.desk.store.cards.all(visit.desk.site))
    notices = changes.write_cards(visit.desk, cards, "importing cards")
    new, drafts = sum(n is None for n, _ in cards), sum(not card.published for _, card in cards)
    message = f"Imported {name}. New: {new}. Already here: {len(cards) - new}. Drafts: {drafts}."
    return visit.done("/cards", message, notices)


@router.get("/cards/new")
def new_page(visit: Manager, gap: int = 0) -> Response:
    values: dict[str, object] = {}
    if group := gap and group_of(visit.desk, gap):
        first, *others = group.gaps[: MOST_WORDINGS + 1]
        also = "\n".join(each.question for each in others)
        values = {"question": first.question, "lang": first.lang, "also": also, "gap": gap}
    return visit.page("card", values=values, card=None)


@router.post("/cards/new")
def add(visit: Manager) -> Response:
    return _save(visit, None, None)


@router.get("/cards/{number}")
def page(number: int, visit: Manager) -> Response:
    card = _card(visit, number)
    return visit.page("card", values=card.model_dump() | {"also": "\n".join(card.also)}, card=card)


@router.post("/cards/{number}")
def edit(number: int, visit: Manager) -> Response:
    return _save(visit, number, _card(visit, number))


def _save(visit: SiteVisit, number: int | None, earlier: Card | None) -> Response:
    typed = {name: visit.text(name) for name in ("question", "answer", "lang", "also", "link")}
    try:
        card = Card.written(**typed, published=visit.text("status") == "published")
    except TabsideError as error:
        return visit.page("card", error, values=visit.form, card=earlier)
    notices = changes.write_cards(visit.desk, [(number, card)], f"saving “{card.question}”")
    close_gaps(visit.desk, card, int(gap) if (gap := visit.text("gap")).isdecimal() else 0)
    return visit.done("/cards", "Published." if card.published else "Saved as a draft.", notices)


@router.post("/cards/{number}/remove")
def remove(number: int, visit: Manager) -> Response:
    doing = f"deleting “{_card(visit, number).question}”"
    notices = changes.write_cards(visit.desk, [(number, None)], doing)
    return visit.done("/cards", "Deleted. History can bring it back.", notices)


def _card(visit: SiteVisit, number: int) -> Card:
    if not (card := visit.desk.store.cards.all(visit.desk.site).get(number)):
        raise HTTPException(404, "The site has no such card.")
    return card
