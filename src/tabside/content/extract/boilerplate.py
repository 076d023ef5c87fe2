"""Takes away what surrounds every page of a site."""

import re
from functools import lru_cache
from typing import Literal

from selectolax.lexbor import LexborNode

from tabside.content.extract import dom

_Kind = Literal["noise", "margin", "links"]


def _names(words: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(words.split())})\b")


# Words in class names and ids. A dot matches the gap between two words.
_NOISE = _names(
    r"""comments? commentlist kommentare? disqus respond replies pingbacks? trackbacks?
    cookies?.?(?:banner|bar|notice|consent|law|popup|hint|hinweis|info|message|box|notification)
    consent gdpr cookiebot onetrust cmplz borlabs share sharing sharedaddy shariff addthis
    social.?(?:links?|icons?|buttons?|share|bar|bookmarks?) breadcrumbs? pagination pager
    related\w* yarpp outbrain taboola more.(?:posts|articles|stories) advert\w* ads? adsense
    werbung anzeige (?:next|prev|previous).(?:post|article)
    commentform commentbox sharebar sharebox socialshare\w* sociable teilen breadcrumbtrail
    authorbox autor(?:en)?.?(?:box|info) bildunterschrift
    toc tableofcontents navheader navfooter docnav skip.?(?:link|to|nav) editsection noprint
    tagcloud tags catlinks navbox printfooter likes wpl
    (?:post|entry|article).?(?:meta\w*|footer|info|utility|nav\w*|date|categories|author)
    postmeta\w* byline author.?(?:box|bio|info|description|profile|card) about.author
    wp.caption.text (?:image|img|photo|media).(?:caption|credits?|source) copyright"""
)
# Inside <main> only these names are believed: visitors wrote it, or the theme did.
_NOT_THE_AUTHORS = _names(
    r"""comments?.(?:area|list|section|wrap\w*|form|body|thread) commentlist commentform disqus
    respond ^comments$ cookies?.?(?:banner|bar|notice|consent|popup) cookiebot onetrust adsense
    outbrain taboola (?:post|entry).?(?:meta\w*|footer) byline author.?(?:box|bio)"""
)
_MARGIN = _names(
    r"""\w*sidebar\w* side.bar widget.area footer\w* colophon masthead seitenleiste
    site.(?:header|info)
    topbar top.bar modal popup offcanvas newsletter subscribe credits"""
)
# Names that content also goes by, such as a restaurant's menu: they count if it is mostly links.
_LINKS = _names(
    r"""nav\w* \w+nav \w*menu\w* widget header banner teasers? social meta more toolbar similar
    recommend\w*"""
)
# Classes that describe an element's state or subject, not what it is.
_DESCRIPTIVE = re.compile(r"(?:tag|category|has|no|with|without|is|format|type|status)[-_]")

_ROLES: dict[str, _Kind] = {
    **dict.fromkeys(("nav", "navigation", "search", "dialog", "alertdialog"), "noise"),
    **dict.fromkeys(("aside", "footer", "complementary", "contentinfo", "banner"), "margin"),
}
# Beside links, text this short only labels them, as "Share this:" does.
_LABEL = 40
_CANDIDATES = """nav, aside, footer, header, form, [role]:not(a, span),
    :is(div, section, article, ul, ol, dl, p, table, li, figcaption, small):is([class], [id])"""
MAIN = 'main, [role="main"]'
ARTICLE = """[itemprop~="articleBody"], .entry-content, .post-content, .post-body, .article-body,
    .article-content, .article-text, .article__body, .article__content, .entry-body, .post-entry"""


def remove_boilerplate(root: LexborNode, is_post: bool = False) -> list[LexborNode]:
    """Detach navigation, banners and the like. Returns the margins, which may yet hold facts."""
    found = [(node, kind) for node in root.css(_CANDIDATES) if (kind := _kind(node))]
    landmarks = root.css(f"{MAIN}, {ARTICLE}")
    # A blog's theme fills <main> with boxes, so there only the post itself is the author's.
    authored = {node.mem_id for node in root.css(ARTICLE if is_post else MAIN)}
    margins = []
    total = prose(root)
    for node, kind in found:
        if node.mem_id == root.mem_id or not dom.inside(node, root):
            continue
        if kind == "links" and dom.link_share(node) < 0.5:
            continue
        if any(up.mem_id in authored for up in dom.lineage(node)) and _is_the_authors(node):
            continue
        if _holds_the_page(node, kind, landmarks, total):
            continue
        if kind == "noise":
            # The rule marks the gap, so that a heading above it is not taken for a statement.
            node.insert_before(node.parser.create_node("hr"))
        else:
            margins.append(node)
        node.decompose(recursive=False)
    return margins


def prose(node: LexborNode) -> int:
    """How much of its text is not links, in characters."""
    return dom.size(node) - sum(map(dom.size, node.css(dom.LINK)))


def _is_the_authors(node: LexborNode) -> bool:
    """Whether it reads as content, whatever it is called."""
    # A shop's form holds the product's description.
    if node.tag == "form":
        return "cart" in dom.attribute(node, "action")
    if node.tag == "nav" or _ROLES.get(dom.attribute(node, "role")) == "noise":
        return False
    names = [*dom.attribute(node, "class").split(), node.id or ""]
    if node.tag != "section" and any(_NOT_THE_AUTHORS.search(_words(name)) for name in names):
        return False
    return dom.link_share(node) < 0.5 and (prose(node) > _LABEL or not node.css_first(dom.LINK))


def _holds_the_page(node: LexborNode, kind: _Kind, landmarks: list[LexborNode], total: int) -> bool:
    """Themes give wrappers names like "content-sidebar", so a name alone condemns nothing."""
    share = prose(node) / (total or 1)
    if share > 0.2 and (node.css_first("h1") or any(dom.inside(it, node) for it in landmarks)):
        return True
    # Comments can outweigh the article that they follow.
    if share <= (0.95 if kind == "noise" else 0.6):
        return False
    return all(dom.inside(node, it) for it in landmarks)


def _kind(node: LexborNode) -> _Kind | None:
    attributes = node.attributes
    tag, classes = node.tag, attributes.get("class") or ""
    if tag == "aside" and re.search("note|admonition|callout|topic|tip|warning", classes):
        return None
    if kind := _ROLES.get(attributes.get("role") or "") or _ROLES.get(tag or ""):
        return kind
    if tag == "form":
        return "margin"
    if tag == "header" and not node.css_first("h1, h2, h3"):
        return "margin"
    # Documentation tools name a section after its heading, which may well be "Comments".
    named_by_author = tag == "section" or "section" in classes
    return _named(classes) or (None if named_by_author else _named(attributes.get("id") or ""))


@lru_cache(maxsize=4096)
def _named(names: str) -> _Kind | None:
    kept = "  ".join(name for name in names.split() if not _DESCRIPTIVE.match(name))
    words = _words(kept)
    if _NOISE.search(words):
        return "noise"
    if _MARGIN.search(words):
        return "margin"
    return "links" if _LINKS.search(words) else None


def _words(names: str) -> str:
    return re.sub(r"[-_]+|(?<=[a-z])(?=[A-Z])", " ", names).lower()
