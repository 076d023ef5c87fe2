from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import httpx
import pytest
from conftest import lines

from tabside.content.extract.formats import SUFFIXES, extract
from tabside.content.extract.page import UnreadableError

W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
STYLES = f"""<w:styles {W}>
<w:style w:type="paragraph" w:styleId="Note"><w:basedOn w:val="Hidden"/></w:style>
<w:style w:type="paragraph" w:styleId="Hidden"><w:rPr><w:vanish/></w:rPr></w:style></w:styles>"""


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*runs, style="Normal"):
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr>{"".join(runs)}</w:p>'


def docx(*blocks):
    with ZipFile(file := BytesIO(), "w", ZIP_DEFLATED) as archive:
        archive.writestr(
            "word/document.xml", f"<w:document {W}><w:body>{''.join(blocks)}</w:body></w:document>"
        )
        archive.writestr("word/styles.xml", STYLES)
    return file.getvalue()


def read(data):
    return extract(data, SUFFIXES[".docx"])


def test_headings_are_kept_and_hidden_or_deleted_text_is_not():
    page = read(
        docx(
            paragraph(run("Ferry"), style="Heading1"),
            paragraph(run("Fares"), style="Heading2"),
            paragraph(run("Raise this in May."), style="Note"),
            paragraph(
                run("An adult pays "),
                "<w:del><w:r><w:delText>€8</w:delText></w:r></w:del>",
                f"<w:ins>{run('€9 &lt;b&gt;')}</w:ins>",
                run(" but staff pay nothing", "<w:vanish/>"),
                run(".", '<w:vanish w:val="0"/>'),
            ),
        )
    )
    assert (page.title, lines(page)) == ("Ferry", ["Fares > An adult pays €9 <b>."])


def test_a_file_that_cannot_be_read_says_why():
    assert "password" in read(b"\xd0\xcf\x11\xe0 and so on").skip
    for data, cause in (b"PK", "damaged"), (docx("<w:p>"), "damaged"), (docx(" " * 10**8), "large"):
        with pytest.raises(UnreadableError, match=cause):
            read(data)


def test_a_quote_links_to_the_text_and_never_to_the_file(serve, tmp_path):
    folder = tmp_path / "server0/site"
    folder.mkdir(parents=True)
    (folder / "fares.docx").write_bytes(docx(paragraph(run("An adult pays 9 euros."))))
    (folder / "~$fares.docx").write_bytes(b"lock")
    server = serve({}, embedding="e5-small-en")
    [source] = server.ask("How much does an adult pay?")["sources"]
    shown = httpx.get(server.url + source["url"])
    assert "text/html" in shown.headers["content-type"]
    assert "An adult pays 9 euros" in shown.text
