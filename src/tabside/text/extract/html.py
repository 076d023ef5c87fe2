"""Reads an HTML page."""

import re

from selectolax.lexbor import LexborHTMLParser, SelectolaxError

from tabside.errors import TabsideError
from tabside.text.document import Section
from tabside.text.extract import boilerplate, dom
from tabside.text.extract.dom import Node, attribute
from tabside.text.extract.facts import states_fact
from tabside.text.extract.flow import Flow
from tabside.text.extract.outline import Outline
from tabside.text.extract.page import Page, tidy


def check_selector(selector: str) -> None:
    try:
        LexborHTMLParser("<p>").css(selector)
    except SelectolaxError:
        raise TabsideError(f"The content selector {selector!r} is not valid CSS.") from None


def directives(value: str) -> set[str]:
    """The words of a robots meta tag or header."""
    words = set(re.split(r"[\s,;]+", value.lower()))
    return words | {"noindex", "nofollow"} if "none" in words else words


def extract(html: str, selector: str | None = None) -> Page:
    tree = LexborHTMLParser(html, scripting=True)
    robots = tree.css('meta[name="robots" i], meta[name="tabside" i]')
    orders = directives(",".join(attribute(meta, "content") for meta in robots))
    links = [] if "nofollow" in orders else _links(tree)
    refresh = attribute(tree.css_first('meta[http-equiv="refresh" i]'), "content")
    redirect = re.match(r"""\d{1,2}\s*[;,]\s*(?:url\s*=\s*)?['"]?([^'"]+)""", refresh, re.I)
    base = attribute(tree.css_first("base[href]"), "href")
    if redirect:
        return Page(skip="redirects elsewhere", links=(redirect[1], *links), base=base)
    if "noindex" in orders or tree.body is None:
        skip = "marked noindex" if tree.body else "no text"
        return Page(skip=skip, links=tuple(links), base=base)
    if selector and not tree.css_first(selector):
        return Page(skip="nothing matches the selector", links=tuple(links), base=base)
    canonical = attribute(tree.css_first('link[rel~="canonical" i]'), "href")
    title, sections = _content(tree, tree.body, selector)
    return Page(title, _language(tree), sections, "", tuple(links), base, canonical)


def _links(tree: LexborHTMLParser) -> list[str]:
    nodes = tree.css(':is(a, area)[href]:not([rel~="nofollow" i]), frame[src]')
    urls = (attribute(node, "href") or attribute(node, "src") for node in nodes)
    return list(dict.fromkeys(url.partition("#")[0] for url in urls))


def _language(tree: LexborHTMLParser) -> str:
    meta = tree.css_first('meta[http-equiv="content-language" i]')
    root = tree.root
    return attribute(root, "lang") or attribute(root, "xml:lang") or attribute(meta, "content")


def _content(
    tree: LexborHTMLParser, body: Node, selector: str | None
) -> tuple[str, tuple[Section, ...]]:
    chosen = _outermost(tree.css(selector)) if selector else []
    boilerplate.remove_unseen(body)
    title = _title(tree)
    outline = Outline()
    if chosen:
        for root in chosen:
            boilerplate.remove_furniture(root)
        Flow(outline).read(chosen)
        return title, outline.sections(title)
    margins = boilerplate.remove_furniture(body)
    Flow(outline).read([body])
    return title, outline.sections(title) + _facts(margins)


def _outermost(nodes: list[Node]) -> list[Node]:
    ids = {node.mem_id for node in nodes}
    return [n for n in nodes if not any(up.mem_id in ids for up in dom.lineage(n.parent))]


def _facts(margins: list[Node]) -> tuple[Section, ...]:
    found = []
    for margin in margins:
        if states_fact(margin.text(separator=" ")):
            outline = Outline()
            Flow(outline).read([margin])
            for section in outline.sections():
                if blocks := tuple(b for b in section.blocks if states_fact(" ".join(b.lines))):
                    found.append(Section(section.headings, section.anchor, blocks))
    return tuple(found)


def _title(tree: LexborHTMLParser) -> str:
    node = tree.css_first("title")
    title = tidy(node.text()) if node else ""
    headings = [text for node in tree.css("h1") if (text := dom.line(node))]
    return next((text for text in headings if text in title or not title), title)
