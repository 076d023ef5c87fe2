"""Reads HTML in order, as headings, paragraphs, lists, tables and listings."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

from selectolax.lexbor import LexborNode

from tabside.content.extract import dom, lists, panels, tables
from tabside.content.extract.facts import states_fact
from tabside.content.extract.outline import IMPLIED_LEVEL, Outline
from tabside.content.extract.page import tidy
from tabside.text.document import Block, BlockKind, Layout

_BREAK = "\x00"  # The parser lets no NUL through, so it can stand for <br>.
_CODE_LANGUAGE = re.compile(r"\b(?:language|lang|highlight)-([\w+#]+)")
# A shorter paragraph, such as "See also:", does not introduce a list of links as content.
_MIN_INTRO_LENGTH = 12
_LINES = ":is(div, p, li, tr, span:is(.line, .code-line, .token-line))"
_STRUCTURE = f"h2, h3, h4, h5, details, pre, table, dl, [{panels.HEADING}]"


@dataclass(slots=True)
class _PendingText:
    """Inline text for the next paragraph. `linked` and `bold` count its characters."""

    parts: list[str]
    links: int = 0
    linked: int = 0
    bold: int = 0


class Flow:
    """Walks HTML and adds its headings and blocks to an outline, leaving out navigation links."""

    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        self._text = _PendingText([])
        # The number of a step whose first paragraph is still to come.
        self._step: int | None = None

    def read(self, nodes: Iterable[LexborNode]) -> None:
        self._flush()
        self._walk(nodes, link=False, bold=False)
        self._flush()

    def _walk(self, nodes: Iterable[LexborNode], *, link: bool, bold: bool) -> None:
        for node in nodes:
            tag = node.tag
            if tag == "-text":
                text = node.text_content or ""
                self._text.parts.append(text)
                if link:
                    self._text.linked += len(text.strip())
                if bold:
                    self._text.bold += len(text.strip())
            elif tag == "br":
                self._break()
            elif node.is_element_node and panels.HEADING in node.attrs:
                self._flush()
                with self._outline.under(dom.attribute(node, panels.HEADING), node.id or ""):
                    del node.attrs[panels.HEADING]
                    self.read([node])
            elif tag in dom.BLOCKS:
                self._flush()
                self._block(node, tag, link=link)
                self._flush()
            elif tag == "a" and dom.is_link(node):
                self._text.links += 1
                self._walk(_contents(node), link=True, bold=bold)
            else:
                self._walk(_contents(node), link=link, bold=bold or tag in ("b", "strong"))

    def _block(self, node: LexborNode, tag: str, *, link: bool) -> None:
        if tag in dom.HEADINGS:
            self._heading(node, dom.HEADINGS[tag])
        elif tag in ("ul", "ol") and not node.css_first(_STRUCTURE):
            self._list(node)
        elif tag == "ol":
            self._steps(node)
        elif tag == "table" and not tables.is_layout(node):
            self._table(node)
        elif tag == "hr":
            self._outline.mark_heading_used()
        elif tag == "pre":
            self._listing(node)
        elif tag == "dl":
            self._definitions(node)
        elif tag == "details" and (summary := dom.children(node, "summary")):
            with self._outline.under(dom.text_line(summary[0]), node.id or dom.anchor(summary[0])):
                self.read(child for child in _contents(node) if child.tag != "summary")
        else:
            self._walk(_contents(node), link=link, bold=False)

    def _break(self) -> None:
        """Start a new line, or a new paragraph after a question that heads its answer."""
        if self._text.bold and _is_bold_question(tidy("".join(self._text.parts)), self._text):
            self._flush()
        else:
            self._text.parts.append(_BREAK)

    def _flush(self) -> None:
        if not self._text.parts:
            return
        text, self._text = self._text, _PendingText([])
        # Two breaks in a row are how some editors end a paragraph.
        paragraphs = re.split(f"{_BREAK}\\s*{_BREAK}", "".join(text.parts))
        blocks = [tuple(filter(None, map(tidy, each.split(_BREAK)))) for each in paragraphs]
        whole = " ".join(line for lines in blocks for line in lines)
        if not any(character.isalnum() for character in whole):
            return
        if text.linked and _is_only_links(whole, text):
            self._outline.mark_heading_used()
        elif _is_bold_question(whole, text):
            self._outline.heading(IMPLIED_LEVEL, whole)
        else:
            for lines in filter(None, blocks):
                self._paragraph(lines)

    def _paragraph(self, lines: tuple[str, ...]) -> None:
        if self._step is None:
            self._outline.add(Block("paragraph", lines))
        else:
            self._add("list", [(" ".join(lines), Layout(number=self._step))])
            self._step = None

    def _add(self, kind: BlockKind, lines: Iterable[tuple[str, Layout]]) -> None:
        if kept := [line for line in lines if line[0]]:
            self._outline.add(Block(kind, *zip(*kept, strict=True)))

    def _heading(self, node: LexborNode, level: int) -> None:
        text, self._step = dom.text_line(node), None
        if len(text) > 250:
            self._paragraph((text,))
        elif text:
            self._outline.heading(level, text, dom.anchor(node))
            if dom.link_share(node) > 0.9:
                self._outline.mark_heading_used()

    def _is_link_list(self, node: LexborNode) -> bool:
        if dom.link_share(node) < 0.7 or states_fact(dom.text_line(node)) or _is_introduced(node):
            return False
        self._outline.mark_heading_used()
        return True

    def _list(self, node: LexborNode) -> None:
        if not self._is_link_list(node):
            self._add("list", lists.items(node))

    def _steps(self, node: LexborNode) -> None:
        """A numbered list whose items hold listings or tables, which stay blocks of their own."""
        for item, number in lists.numbered(node):
            self._step = number
            self.read([item])
        self._step = None

    def _table(self, node: LexborNode) -> None:
        if not self._is_link_list(node):
            caption = " ".join(map(dom.text_line, dom.children(node, "caption")))
            if caption:
                with self._outline.under(caption, node.id or ""):
                    self._add("table", tables.rows(node))
            else:
                self._add("table", tables.rows(node))

    def _listing(self, node: LexborNode) -> None:
        for newline in node.css("br"):
            newline.replace_with("\n")
        for line in reversed(node.css(_LINES)):
            following = line.next.text() if line.next else "\n"
            if not (line.text().endswith("\n") or following.startswith("\n")):
                line.insert_after("\n")
        text = "\n".join(line.rstrip() for line in node.text().splitlines()).strip("\n")
        holders = [*dom.children(node, "code"), *islice(dom.self_and_ancestors(node), 3)]
        named = _CODE_LANGUAGE.search(" ".join(dom.attribute(each, "class") for each in holders))
        layouts = (Layout(language=named[1].lower()),) if named else ()
        if text:
            self._outline.add(Block("code", tuple(text.split("\n")), layouts))

    def _definitions(self, node: LexborNode) -> None:
        if self._is_link_list(node):
            return
        rows: list[tuple[str, Layout]] = []
        for terms, bodies in lists.entries(node):
            term = " / ".join(filter(None, map(dom.text_line, terms)))
            anchor = dom.anchor(terms[0]) if terms and terms[0].css_first("[id], a[name]") else ""
            if not anchor and not dom.is_question(term) and lists.are_values(bodies):
                value = ", ".join(map(dom.text_line, bodies))
                rows.append((tables.pair(term, value), Layout(cells=(term, value))))
                continue
            self._add("table", rows)
            rows = []
            if term:
                with self._outline.under(term, anchor):
                    self.read(bodies)
            else:
                self.read(bodies)
        self._add("table", rows)


def _is_introduced(links: LexborNode) -> bool:
    """Whether the text before a list of links introduces it, which makes it content."""
    before = dom.sibling(links, "prev")
    if not before or links.css_first('a[href^="#"], li :is(ul, ol)'):
        return False
    text = dom.text_line(before)
    is_sentence = before.tag == "p" and len(text) > _MIN_INTRO_LENGTH and text.endswith((":", "："))
    leads_out = not links.css_first('a:not([href^="http"])')
    is_lead = before.tag == "p" or before.tag in dom.HEADINGS
    return is_sentence or (is_lead and (leads_out or dom.is_question(text)))


def _is_bold_question(whole: str, text: _PendingText) -> bool:
    return text.bold >= 0.9 * len(whole) and dom.is_question(whole)


def _is_only_links(whole: str, text: _PendingText) -> bool:
    """Whether a paragraph is a bare link or a bar of them, as opposed to a linked sentence."""
    is_bar = 0 < len(re.findall(r" [|·•»›>/] ", whole)) >= text.links - 1 and len(whole) < 120
    if not (is_bar and text.links > 1) and text.linked < 0.75 * sum(map(str.isalnum, whole)):
        return False
    return not (states_fact(whole) or (len(whole) > 40 and whole.endswith(".")))


def _contents(node: LexborNode) -> Iterable[LexborNode]:
    return node.iter(include_text=True)
