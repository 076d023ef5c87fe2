import csv
import io

import pytest

from tabside import TabsideError
from tabside.answers.card_files import export_cards, read_cards
from tabside.answers.cards import parse_card
from tabside.store.card import Card

ROWS = [
    ["Question", "Answer", "Language", "Status"],
    ["¿Cuánto cuesta el café?", "Cuesta 1,50 €; con leche, 2 €.", "es", "published"],
    ["What is in a “box”?", 'Two "classics":\n\n- rye\n- spelt', "en", "draft"],
]
CLEAN = [
    Card(question=q, answer=a, lang=lang, published=status == "published")
    for q, a, lang, status in ROWS[1:]
]


def saved(rows=ROWS, encoding="utf-8", above="", **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return (above + text.getvalue()).encode(encoding)


def cards(content, stored=None):
    return [card for _, card in read_cards("cards.csv", content, stored or {})]


@pytest.mark.parametrize(
    "content",
    [
        pytest.param(saved(lineterminator="\n"), id="LibreOffice"),
        pytest.param(saved(encoding="utf-8-sig"), id="Excel, CSV UTF-8"),
        pytest.param(saved(encoding="cp1252"), id="Excel, CSV"),
        pytest.param(saved(encoding="cp1252", delimiter=";"), id="Excel in Europe"),
        pytest.param(saved(encoding="utf-16", delimiter="\t"), id="Excel, Unicode text"),
        pytest.param(saved(lineterminator="\r", quoting=csv.QUOTE_ALL), id="an old Mac"),
        pytest.param(saved(above="sep=;\r\n", delimiter=";"), id="a separator line"),
        pytest.param(saved(above="Our questions,,,\r\n,,,\r\n"), id="a title"),
        pytest.param(saved([["", *row, "", ""] for row in [*ROWS, [""] * 4]]), id="empty cells"),
        pytest.param(saved([row[::-1] for row in ROWS]), id="other order"),
        pytest.param(saved([*ROWS, ROWS[1]]), id="a repeated row"),
        pytest.param(
            saved([ROWS[0], [*ROWS[1][:2], "ES-mx", "VERDADERO"], [*ROWS[2][:3], "FALSO"]]),
            id="booleans",
        ),
    ],
)
def test_a_file_as_spreadsheets_save_it(content):
    assert cards(content) == CLEAN


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"PK\x03\x04", "Save it as CSV"),
        (b"a,b\n1,2", 'line 1: there is no header with a column named "question"'),
        (b"question,answer\nHow?,Like this, or that", "line 2: too many cells"),
        (b'question,answer\nHow?,"Like this\nWhy?,So', "line 2: check this row's quotation marks"),
        (b"question,answer,status\nHow?,So,maybe", "line 2: the status must be"),
        (b"question,answer,language\nHow?,So,English", "line 2: .*not a language code"),
        (
            b"question,answer,lang\nHow?,So,en\nhow,Not so,en",
            "line 3: line 2 has the same question",
        ),
        (b"question,answer\nHow?,", "line 2: there is no answer"),
    ],
)
def test_an_unclear_file_names_its_line(content, cause):
    with pytest.raises(TabsideError, match=cause):
        cards(content)


def test_an_export_holds_no_formula_and_imports_as_it_was():
    texts = ["=1+1", "+34 555 0100", "- one\n- two", "@home", "'=quoted", "'tis"]
    stored = {
        number: parse_card(f"={number}?", text, "en", "Other?\nAnother?", link="https://a.example/")
        for number, text in enumerate(texts, 1)
    }
    content = export_cards(stored.values())
    rows = list(csv.reader(io.StringIO(content.decode("utf-8-sig"))))
    assert not any(cell.startswith(("=", "+", "-", "@")) for row in rows for cell in row)
    assert dict(read_cards("cards.csv", content, stored)) == stored
    assert cards(content) == list(stored.values())


def test_a_row_changes_only_what_it_gives():
    [card] = cards(
        "question,answer\n¿Cuánto cuesta el café?,El café cuesta dos euros.".encode(), {7: CLEAN[0]}
    )
    assert (card.published, card.answer) == (True, "El café cuesta dos euros.")


@pytest.mark.parametrize("lang", ["", "es"])
@pytest.mark.parametrize("published", [True, False])
def test_a_row_with_only_a_status_changes_that_card(lang, published):
    card = parse_card("Horario", "De 9 a 5.", "es", published=not published)
    content = f"question,language,status\nHorario,{lang},{published}".encode()
    changed = card.model_copy(update={"published": published})
    assert read_cards("cards.csv", content, {7: card}) == [(7, changed)]


def test_a_row_never_changes_another_card():
    stored = {1: parse_card("C++?", "Yes.", "en"), 2: parse_card("C++?", "Sí.", "es")}
    [(number, _)] = read_cards("cards.csv", b"question,answer,language\nC#?,No.,en", stored)
    assert number is None
    with pytest.raises(TabsideError, match="give the language"):
        read_cards("cards.csv", b"question,answer\nC++?,No.", stored)
