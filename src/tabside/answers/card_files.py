"""Cards as CSV."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from tabside.answers.cards import parse_card
from tabside.content.extract.charset import decode_text
from tabside.content.extract.page import tidy
from tabside.errors import TabsideError
from tabside.store.card import Card
from tabside.text.spreadsheets import RowError, read_table, write_table
from tabside.text.terms import words

_COLUMNS = {
    "question": ("question", "questions", "title", "pregunta", "frage", "ερώτηση"),
    "answer": ("answer", "answers", "text", "respuesta", "antwort", "réponse", "απάντηση"),
    "language": ("language", "lang", "idioma", "sprache", "langue", "γλώσσα"),
    "status": ("status", "published", "estado", "statut"),
    "also": ("also asked as",),
    "link": ("link", "url"),
}
_HEADINGS = {heading: column for column, headings in _COLUMNS.items() for heading in headings}
# Spreadsheets save TRUE and FALSE in their own language.
_PUBLISHED = {"published", "yes", "true", "1", "verdadero", "wahr", "vrai", "αληθεσ"}
_DRAFT = {"draft", "no", "false", "0", "falso", "falsch", "faux", "ψευδεσ"}
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def export_cards(cards: Iterable[Card]) -> bytes:
    rows = [
        (
            c.question,
            c.answer,
            c.lang,
            "published" if c.published else "draft",
            "\n".join(c.also),
            c.link,
        )
        for c in cards
    ]
    return write_table([[headings[0] for headings in _COLUMNS.values()], *rows])


def read_cards(
    name: str, content: bytes, stored: Mapping[int, Card]
) -> list[tuple[int | None, Card]]:
    """Each row's card, with the id of the stored one that has its question and language."""
    if content.startswith(_WORKBOOK_SIGNATURES):
        raise TabsideError(f"{name} is a workbook. Save it as CSV first")
    ids = {_key(card): number for number, card in stored.items()}
    by_question = defaultdict(list)
    for card in stored.values():
        by_question[_normalise_question(card.question)].append(card)
    cards: dict[tuple[str, str], tuple[int, Card]] = {}
    try:
        for line, row in read_table(decode_text(content), _HEADINGS):
            card = _card(line, row, _stored_card(line, row, by_question))
            first, same = cards.setdefault(_key(card), (line, card))
            if same != card:
                raise RowError(line, f"line {first} has the same question, with other details")
    except RowError as error:
        raise TabsideError(f"{name}, {error}. Nothing was imported") from None
    if not cards:
        raise TabsideError(f"There are no cards in {name}")
    return [(ids.get(key), card) for key, (_, card) in cards.items()]


def _key(card: Card) -> tuple[str, str]:
    return _normalise_question(card.question), card.lang


def _normalise_question(question: str) -> str:
    """Strips only the outer punctuation, so that C++ and C# stay different."""
    return tidy(question).casefold().strip("¿?¡!. ")


def _stored_card(
    line: int, row: dict[str, str], by_question: Mapping[str, list[Card]]
) -> Card | None:
    """The stored card that a row is about."""
    if not (same := by_question.get(_normalise_question(row.get("question", "")))):
        return None
    if "language" in row:
        lang = _card(line, row | {"status": "draft"}, None).lang
        return next((card for card in same if card.lang == lang), None)
    if len(same) > 1:
        raise RowError(line, "several cards have this question, so give the language")
    return same[0]


def _card(line: int, row: dict[str, str], earlier: Card | None) -> Card:
    """An empty cell keeps the stored card's value. A new card is a draft by default."""
    if earlier:
        status = "published" if earlier.published else "draft"
        kept = {"answer": earlier.answer, "also": "\n".join(earlier.also), "link": earlier.link}
        row = kept | {"status": status, "language": earlier.lang} | row
    status = " ".join(words(row.get("status", "draft")))
    if status not in _PUBLISHED | _DRAFT:
        raise RowError(line, f"the status must be published or draft, not {row['status']!r}")
    if not row.keys() & {"answer", "status"}:
        raise RowError(line, "there is no answer")
    try:
        return parse_card(
            *(row.get(column, "") for column in ("question", "answer", "language", "also")),
            link=row.get("link", ""),
            published=status in _PUBLISHED,
        )
    except TabsideError as error:
        raise RowError(line, str(error)) from None
