"""Knowledge cards."""

from fastapi import HTTPException, Response

from tabside.admin.paging import PER_PAGE, Skip
from tabside.admin.request import FromSiteManager, SiteAdminRequest, download
from tabside.admin.router import site_router
from tabside.answers.card_files import export_cards, read_cards
from tabside.answers.cards import parse_card, write_cards
from tabside.answers.gaps import close_gaps, group_of
from tabside.errors import TabsideError
from tabside.store.card import MAX_WORDINGS, Card

router = site_router()


@router.get("/cards")
def listing(request: FromSiteManager, q: str = "", lang: str = "", skip: Skip = 0) -> Response:
    cards = request.context.store.cards.all(request.context.site)
    matching = [
        (number, card)
        for number, card in reversed(cards.items())
        if lang in ("", card.lang)
        and q.strip().casefold() in f"{card.question} {card.answer}".casefold()
    ]
    values = {"q": q, "lang": lang, "languages": sorted({card.lang for card in cards.values()})}
    rows = matching[skip : skip + PER_PAGE + 1]
    return request.page("cards", rows=rows, skip=skip, per_page=PER_PAGE, **values)


@router.get("/cards.csv")
def export(request: FromSiteManager) -> Response:
    cards = request.context.store.cards.all(request.context.site).values()
    return download(f"{request.context.site.name}-cards.csv", export_cards(cards))


@router.post("/cards/import")
def import_file(request: FromSiteManager) -> Response:
    name, content = request.files("file")[0]
    cards = read_cards(name, content, request.context.store.cards.all(request.context.site))
    notices = write_cards(request.context, cards, "importing cards")
    new, drafts = sum(n is None for n, _ in cards), sum(not card.published for _, card in cards)
    message = f"Imported {name}. New: {new}. Already here: {len(cards) - new}. Drafts: {drafts}."
    return request.redirect("/cards", message, notices)


@router.get("/cards/new")
def new_page(request: FromSiteManager, gap: int = 0) -> Response:
    values: dict[str, object] = {}
    if group := gap and group_of(request.context, gap):
        first, *others = group.gaps[: MAX_WORDINGS + 1]
        also = "\n".join(each.question for each in others)
        values = {"question": first.question, "lang": first.lang, "also": also, "gap": gap}
    return request.page("card", values=values, card=None)


@router.post("/cards/new")
def add(request: FromSiteManager) -> Response:
    return _save(request, None, None)


@router.get("/cards/{number}")
def page(number: int, request: FromSiteManager) -> Response:
    card = _card(request, number)
    return request.page(
        "card", values=card.model_dump() | {"also": "\n".join(card.also)}, card=card
    )


@router.post("/cards/{number}")
def edit(number: int, request: FromSiteManager) -> Response:
    return _save(request, number, _card(request, number))


def _save(request: SiteAdminRequest, number: int | None, earlier: Card | None) -> Response:
    submitted = {
        name: request.text(name) for name in ("question", "answer", "lang", "also", "link")
    }
    try:
        card = parse_card(**submitted, published=request.text("status") == "published")
    except TabsideError as error:
        return request.page("card", error, values=request.form, card=earlier)
    notices = write_cards(request.context, [(number, card)], f"saving “{card.question}”")
    close_gaps(request.context, card, int(gap) if (gap := request.text("gap")).isdecimal() else 0)
    return request.redirect(
        "/cards", "Published." if card.published else "Saved as a draft.", notices
    )


@router.post("/cards/{number}/remove")
def remove(number: int, request: FromSiteManager) -> Response:
    description = f"deleting “{_card(request, number).question}”"
    notices = write_cards(request.context, [(number, None)], description)
    return request.redirect("/cards", "Deleted. History can bring it back.", notices)


def _card(request: SiteAdminRequest, number: int) -> Card:
    if not (card := request.context.store.cards.all(request.context.site).get(number)):
        raise HTTPException(404, "The site has no such card.")
    return card
