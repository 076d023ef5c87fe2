"""Reads a Word file, by way of HTML."""

import zlib
from io import BytesIO
from xml.etree import ElementTree
from xml.etree.ElementTree import Element
from xml.parsers.expat import ExpatError
from zipfile import BadZipFile, ZipFile

import mammoth  # type: ignore[import-untyped]

from tabside.content.extract import html
from tabside.content.extract.page import Page, UnreadableError

_MAX_XML_BYTES = 100_000_000
# Word wraps a file that has a password in the container of its older format.
_OLD_CONTAINER = b"\xd0\xcf\x11\xe0"
_STYLES = "p[style-name='Title'] => h1:fresh"


def extract(data: bytes) -> Page:
    if data.startswith(_OLD_CONTAINER):
        return Page(skip="password-protected, or in Word's old format")
    try:
        # Pictures are left out, so their bytes are never read.
        converted = mammoth.convert_to_html(
            _shown(data), style_map=_STYLES, convert_image=lambda _: []
        )
    except (BadZipFile, ElementTree.ParseError, ExpatError, OSError, zlib.error):
        raise UnreadableError("damaged Word file") from None
    return html.extract_fragment(converted.value, "", "")


def _shown(data: bytes) -> BytesIO:
    """The file's XML parts, without the text that Word hides and that the converter would keep."""
    copy = BytesIO()
    with ZipFile(BytesIO(data)) as original, ZipFile(copy, "w") as archive:
        parts = [each for each in original.infolist() if each.filename.endswith((".xml", ".rels"))]
        if sum(each.file_size for each in parts) > _MAX_XML_BYTES:
            raise UnreadableError("too large")
        contents = {part.filename: original.read(part) for part in parts}
        styles = _hiding_styles(contents.get("word/styles.xml", b"<styles/>"))
        for name, xml in contents.items():
            hides = name.startswith("word/") and (styles or b"vanish" in xml)
            archive.writestr(name, _without_hidden(xml, styles) if hides else xml)
    return copy


def _value(element: Element, path: str, name: str = "val") -> str | None:
    """An attribute of the element at `path`: None without the element, and "" without it."""
    if (found := element.find(path)) is None:
        return None
    return next((value for key, value in found.items() if key.endswith("}" + name)), "")


def _vanishes(element: Element, otherwise: bool) -> bool:
    flag = _value(element, "{*}rPr/{*}vanish")
    return otherwise if flag is None else flag not in ("0", "false", "off")


def _hiding_styles(xml: bytes) -> set[str | None]:
    styles, hiding = ElementTree.fromstring(xml).findall("{*}style"), set[str | None]()
    # Each round adds the styles that are based on those of the round before.
    while (
        more := {
            _value(style, ".", "styleId")
            for style in styles
            if _vanishes(style, _value(style, "{*}basedOn") in hiding)
        }
        - hiding
    ):
        hiding |= more
    return hiding


def _without_hidden(xml: bytes, styles: set[str | None]) -> bytes:
    root = ElementTree.fromstring(xml)
    for paragraph in root.findall(".//{*}p"):
        by_paragraph = _value(paragraph, "{*}pPr/{*}pStyle") in styles
        for run in paragraph.findall(".//{*}r"):
            if _vanishes(run, by_paragraph or _value(run, "{*}rPr/{*}rStyle") in styles):
                run.clear()
    return bytes(ElementTree.tostring(root))
