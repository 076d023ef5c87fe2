"""Reads a Word file, by way of HTML."""

import zlib
from io import BytesIO
from xml.etree import ElementTree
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
        for part in parts:
            content = original.read(part)
            archive.writestr(
                part.filename, _without_hidden(content) if b"vanish" in content else content
            )
    return copy


def _without_hidden(xml: bytes) -> bytes:
    root = ElementTree.fromstring(xml)
    for run in root.iterfind(".//{*}r"):
        flag = run.find("{*}rPr/{*}vanish")
        if flag is not None and not {*flag.attrib.values()} & {"0", "false", "off"}:
            run.clear()
    return bytes(ElementTree.tostring(root))
