import pytest

from tabside.content.extract import formats, markdown
from tabside.content.extract.generators.source_file import FileContext
from tabside.text.document import Block, Layout
from tabside.text.language import page_language

WRAPPED = [
    "Every repair that we carry out is covered by our own guaran-",
    "tee for twelve months from the day on which you collect it in",
    "Ashford.",
]
JOINED = (
    "Every repair that we carry out is covered by our own guarantee for twelve months "
    "from the day on which you collect it in Ashford."
)


def row(line):
    cells = line.split("\t")
    return " 250 0 Td ".join(f"({cell}) Tj" for cell in cells) + f" {250 - 250 * len(cells)} -14 Td"


def pdf(*pages):
    """A minimal PDF with these lines on each page. A tab moves to the next column."""
    kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"]
    for lines in pages:
        text = "BT /F 12 Tf 14 TL 50 700 Td " + " ".join(map(row, lines)) + " ET"
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 900 800]/Contents {len(objects) + 2} 0 R"
            "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>",
            f"<</Length {len(text)}>>stream\n{text}\nendstream",
        ]
    body = "".join(f"{number} 0 obj\n{it}\nendobj\n" for number, it in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF".encode()


def test_pdf_lines_are_rejoined_and_linked_to_their_page():
    page = formats.extract(pdf([*WRAPPED, "1"], ["Bell ........ 12", "2"]), "application/pdf")
    assert [(it.anchor, it.blocks[0].lines) for it in page.sections] == [
        ("page=1", (JOINED,)),
        ("page=2", ("Bell: 12",)),
    ]


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (
            ["Route\tCar\tVan", "Mull\t$9\t$12", "Iona\t\t$20"],
            ["Route: Mull; Car: $9; Van: $12", "Route: Iona; Van: $20"],
        ),
        (["Monday\t9 to 5", "Sunday\tclosed"], ["Monday: 9 to 5", "Sunday: closed"]),
        (
            [
                "Dogs may travel with you\tThe cafe opens when the",
                "on the upper deck.\tferry has left port.",
            ],
            [
                "Dogs may travel with you on the upper deck.",
                "The cafe opens when the ferry has left port.",
            ],
        ),
    ],
)
def test_pdf_tables_and_columns(rows, expected):
    [section] = formats.extract(pdf(rows), "application/pdf").sections
    assert [line for block in section.blocks for line in block.lines] == expected


def test_a_pdf_without_text_is_named():
    assert formats.extract(pdf([]), "application/pdf").skip == "scanned PDF without text"


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_text_has_a_title_paragraphs_and_lists(newline):
    lines = ["Terms", "=====", "", *WRAPPED, "", "- tyres", "- bells", "", "Mon: 9–5", "Sun: no"]
    page = formats.extract(newline.join(lines).encode("cp1252"), "text/plain")
    assert page.title == "Terms"
    assert page.sections[0].blocks == (
        Block("paragraph", (JOINED,)),
        Block("list", ("tyres", "bells")),
        Block("paragraph", ("Mon: 9–5", "Sun: no")),
    )


@pytest.mark.parametrize(
    "front", ["---\ntitle: Precios\nlang: es\n---", '+++\ntitle = "Precios"\nlang = "es"\n+++']
)
def test_markdown_front_matter_and_tables(front):
    page = formats.extract(
        f"{front}\n| Plan | Mes |\n|-|-|\n| Uno | 9 € |".encode("utf-8-sig"), "text/markdown"
    )
    assert (page.title, page.lang) == ("Precios", "es")
    layout = Layout(head=("Plan", "Mes"), cells=("Uno", "9 €"))
    assert page.sections[0].blocks == (Block("table", ("Plan: Uno; Mes: 9 €",), (layout,)),)


def test_rendered_markdown_has_the_extracted_anchors_and_no_comment():
    data = b"## A <i>b</i>\nx\n## A b\ny\n## C {#own}\n<script>z</script>\n\nw <!-- private -->"
    html = markdown.render(data, FileContext())
    anchors = [section.anchor for section in markdown.extract(data, FileContext()).sections]
    assert anchors == ["a-b", "a-b-1", "own"]
    assert all(f'id="{anchor}"' in html for anchor in anchors)
    assert "private" not in html


SPANISH = "Reparamos todo tipo de bicicletas y casi siempre están listas al día siguiente. "


@pytest.mark.parametrize(
    ("declared", "text", "expected"),
    [
        ("pt-BR", "Hello", "pt"),
        ("", SPANISH, "es"),
        ("", "12 34", "en"),
        ("en-US", SPANISH, "en"),
        ("en-US", SPANISH * 8, "es"),
    ],
)
def test_language(declared, text, expected):
    assert page_language(declared, text) == expected
