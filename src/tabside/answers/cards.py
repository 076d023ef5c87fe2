"""Knowledge cards, which are answers that the owner writes: checking them and saving them."""

from collections.abc import Sequence

from pydantic import ValidationError

from tabside.answers.context import SiteContext
from tabside.answers.refresh import refresh
from tabside.content.extract.page import tidy
from tabside.content.sources import urls
from tabside.errors import TabsideError
from tabside.store.card import Card
from tabside.text.language import detect_language


def parse_card(
    question: str,
    answer: str,
    lang: str = "",
    also: str = "",
    *,
    link: str = "",
    published: bool = False,
) -> Card:
    """A card from what the owner typed. `also` has one wording a line."""
    question, answer = tidy(question), "\n".join(map(tidy, answer.splitlines())).strip()
    if not question:
        raise TabsideError("A card needs a question")
    if published and not answer:
        raise TabsideError("A card needs an answer before it can be published")
    if (link := link.strip()) and not urls.normalise(link):
        raise TabsideError(f"The card's link: {link!r} does not start with http:// or https://")
    wordings = dict.fromkeys(filter(None, map(tidy, also.splitlines())))
    try:
        return Card(
            question=question,
            answer=answer,
            lang=lang.strip() or detect_language(f"{question} {answer}"),
            also=tuple(each for each in wordings if each != question),
            link=link,
            published=published,
        )
    except ValidationError as error:
        problem = error.errors()[0]
        reason = problem["msg"].removeprefix("Value error, ")
        raise TabsideError(f"The card's {problem['loc'][0]}: {reason}") from None


def write_cards(
    context: SiteContext, changes: Sequence[tuple[int | None, Card | None]], description: str
) -> list[str]:
    """A card without an id is added, and an id without a card is removed."""
    stored = context.store.cards.all(context.site)
    if not (changes := [(number, c) for number, c in changes if stored.get(number or 0) != c]):
        return []
    pages_changed = context.store.cards.write(context.site, changes, description)
    return refresh(context) if pages_changed else []
