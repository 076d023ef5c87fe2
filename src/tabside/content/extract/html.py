"""Reads an HTML page."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from tabside.content.extract import boilerplate, content, dom
from tabside.content.extract.dom import attribute
from tabside.content.extract.forms import find_forms
from tabside.content.extract.hidden import remove_hidden
from tabside.content.extract.page import NOINDEX, SCRIPTED, Page, tidy
from tabside.errors import TabsideError

_TITLE_SEPARATOR = re.compile(r" (?:[-–—|·•»«‹/]|::) ")
# Elements that a single-page app renders into, and the most text that it shows before then.
_MOUNT_POINTS = "#app, #root, #__next, #__nuxt, app-root, redoc, body > :is(noscript, [id]:empty)"
_MAX_PLACEHOLDER_LENGTH = 60


def check_selector(selector: str) -> None:
    try:
        LexborHTMLParser("<p>").css(selector)
    except SelectolaxError:
        raise TabsideError(f"The content selector {selector!r} is not valid CSS.") from None


def robots_directives(value: str) -> set[str]:
    """The words of a robots meta tag or header."""
    words = set(re.split(r"[\s,;]+", value.lower()))
    return words | {"noindex", "nofollow"} if "none" in words else words


def extract(html: str, selector: str | None = None) -> Page:
    tree = LexborHTMLParser(html, scripting=True)
    robots_rules = _meta_robots(tree)
    links = [] if "nofollow" in robots_rules else _links(tree)
    refresh = attribute(tree.css_first('meta[http-equiv="refresh" i]'), "content")
    redirect = re.match(r"""\d{1,2}\s*[;,]\s*(?:url\s*=\s*)?['"]?([^'"]+)""", refresh, re.I)
    base = attribute(tree.css_first("base[href]"), "href")
    if redirect:
        return Page(skip="redirects elsewhere", links=(redirect[1], *links), base=base)
    if "noindex" in robots_rules or tree.body is None:
        skip = NOINDEX if tree.body else "no text"
        return Page(skip=skip, links=tuple(links), base=base)
    if selector and not tree.css_first(selector):
        return Page(skip="nothing matches the selector", links=tuple(links), base=base)
    canonical = attribute(tree.css_first('link[rel~="canonical" i]'), "href")
    selected = dom.outermost(tree.css(selector)) if selector else []
    forms = find_forms(tree)
    is_app = bool(tree.css_first("script") and tree.css_first(_MOUNT_POINTS))
    remove_hidden(tree.body)
    if is_app and _is_placeholder(tree.body):
        return Page(skip=SCRIPTED, links=tuple(links), base=base)
    title = _title(tree)
    for root in selected:
        boilerplate.remove_boilerplate(root)
    sections = content.read(selected, title) if selected else content.sections(tree.body, title)
    return Page(title, _language(tree), sections, "", tuple(links), base, canonical, forms)


def extract_fragment(html: str, title: str, lang: str) -> Page:
    """Read markup that is all content, such as rendered Markdown."""
    tree = LexborHTMLParser(f"<body>{html}")
    assert tree.body is not None
    if "noindex" in _meta_robots(tree):
        return Page(skip=NOINDEX)
    remove_hidden(tree.body)
    title = title or _title(tree)
    return Page(title, lang, content.read([tree.body], title))


def _is_placeholder(body: LexborNode) -> bool:
    if boilerplate.prose_length(body) >= _MAX_PLACEHOLDER_LENGTH or body.css_first("h1, h2, form"):
        return False
    return not any(map(str.isdigit, body.text()))


def _meta_robots(tree: LexborHTMLParser) -> set[str]:
    robots = tree.css('meta[name="robots" i], meta[name="tabside" i]')
    return robots_directives(",".join(attribute(meta, "content") for meta in robots))


def _links(tree: LexborHTMLParser) -> list[str]:
    nodes = tree.css(':is(a, area)[href]:not([rel~="nofollow" i]), frame[src]')
    urls = (attribute(node, "href") or attribute(node, "src") for node in nodes)
    return list(dict.fromkeys(url.partition("#")[0] for url in urls))


def _language(tree: LexborHTMLParser) -> str:
    meta = tree.css_first('meta[http-equiv="content-language" i]')
    root = tree.root
    return attribute(root, "lang") or attribute(root, "xml:lang") or attribute(meta, "content")


def _title(tree: LexborHTMLParser) -> str:
    """The h1 if the title tag repeats it, since the h1 lacks the site's name. Else the title."""
    tag = tree.css_first("title:not(svg *)")
    title = tidy(tag.text()) if tag else ""
    headlines = [text for node in tree.css("h1") if (text := dom.text_line(node))]
    site = attribute(tree.css_first('meta[property="og:site_name"]'), "content")
    # Many themes make the site's name an h1 too, and link it to the home page.
    logos = {site, *(dom.text_line(node) for node in tree.css("h1 > a[href], a[href] > h1"))}
    parts = _TITLE_SEPARATOR.split(title)
    for text in sorted(headlines, key=lambda text: text in logos):
        if title in ("", text) or (
            title.startswith(text) and _TITLE_SEPARATOR.match(title, len(text))
        ):
            return text
        elaborates = len(headlines) == 1 and len(parts) > 1 and parts[0] in text
        comes_last = text == parts[-1] and len(text) > len(parts[0])
        if text not in logos and (elaborates or comes_last):
            return text
    return " – ".join(part for part in parts if part != site) if site in parts[1:] else title
