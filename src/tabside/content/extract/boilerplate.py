"""Removes boilerplate: navigation, banners, footers, comments and the like."""

import re
from functools import lru_cache
from typing import Literal

from selectolax.lexbor import LexborNode

from tabside.content.extract import dom

# "noise" is dropped. A "margin", such as a footer, is detached but searched for hours and contact
# details. "links" is treated as a margin if most of its text is links.
_Kind = Literal["noise", "margin", "links"]


def _word_pattern(words: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(words.split())})\b")


# Words in class names and ids. A dot matches the gap between two words.
_NOISE = _word_pattern(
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
# Inside <main>, only these names mark boilerplate: visitors' comments and parts of the theme.
_BOILERPLATE_IN_MAIN = _word_pattern(
    r"""comments?.(?:area|list|section|wrap\w*|form|body|thread) commentlist commentform disqus
    respond ^comments$ cookies?.?(?:banner|bar|notice|consent|popup) cookiebot onetrust adsense
    outbrain taboola (?:post|entry).?(?:meta\w*|footer) byline author.?(?:box|bio)"""
)
_MARGIN = _word_pattern(
    r"""\w*sidebar\w* side.bar widget.area footer\w* colophon masthead seitenleiste
    site.(?:header|info)
    topbar top.bar modal popup offcanvas newsletter subscribe credits"""
)
# Names that content also goes by, such as a restaurant's menu: they count if it is mostly links.
_LINKS = _word_pattern(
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
_MAX_LABEL_LENGTH = 40
_CANDIDATES = """nav, aside, footer, header, form, [role]:not(a, span),
    :is(div, section, article, ul, ol, dl, p, table, li, figcaption, small):is([class], [id])"""
MAIN = 'main, [role="main"]'
ARTICLE = """[itemprop~="articleBody"], .entry-content, .post-content, .post-body, .article-body,
    .article-content, .article-text, .article__body, .article__content, .entry-body, .post-entry"""


def remove_boilerplate(root: LexborNode, is_post: bool = False) -> list[LexborNode]:
    """Detach navigation, banners and the like. Returns the margins, which may yet hold facts."""
    candidates = [(node, kind) for node in root.css(_CANDIDATES) if (kind := _kind(node))]
    landmarks = root.css(f"{MAIN}, {ARTICLE}")
    # A blog's theme puts boxes inside <main>, so there only the post counts as authored content.
    authored = {node.mem_id for node in root.css(ARTICLE if is_post else MAIN)}
    margins = []
    total = prose_length(root)
    for node, kind in candidates:
        if node.mem_id == root.mem_id or not dom.inside(node, root):
            continue
        if kind == "links" and dom.link_share(node) < 0.5:
            continue
        if any(
            up.mem_id in authored for up in dom.self_and_ancestors(node)
        ) and _is_authored_content(node):
            continue
        if _wraps_main_content(node, kind, landmarks, total):
            continue
        if kind == "noise":
            # Leave an <hr> in its place, or a heading above it would be indexed as a line of text.
            node.insert_before(node.parser.create_node("hr"))
        else:
            margins.append(node)
        node.decompose(recursive=False)
    return margins


def prose_length(node: LexborNode) -> int:
    """How much of its text is not links, in characters."""
    return dom.text_length(node) - sum(map(dom.text_length, node.css(dom.LINK)))


def _is_authored_content(node: LexborNode) -> bool:
    """Whether it reads as content, whatever it is called."""
    # A shop's form holds the product's description.
    if node.tag == "form":
        return "cart" in dom.attribute(node, "action")
    if node.tag == "nav" or _ROLES.get(dom.attribute(node, "role")) == "noise":
        return False
    names = [*dom.attribute(node, "class").split(), node.id or ""]
    if node.tag != "section" and any(_BOILERPLATE_IN_MAIN.search(_words(name)) for name in names):
        return False
    return dom.link_share(node) < 0.5 and (
        prose_length(node) > _MAX_LABEL_LENGTH or not node.css_first(dom.LINK)
    )


def _wraps_main_content(
    node: LexborNode, kind: _Kind, landmarks: list[LexborNode], total: int
) -> bool:
    """Themes give wrappers names like "content-sidebar", so check what the element holds."""
    share = prose_length(node) / (total or 1)
    if share > 0.2 and (node.css_first("h1") or any(dom.inside(it, node) for it in landmarks)):
        return True
    # Comments can be longer than their article, so noise needs a higher share.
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
    return _kind_by_name(classes) or (
        None if named_by_author else _kind_by_name(attributes.get("id") or "")
    )


@lru_cache(maxsize=4096)
def _kind_by_name(names: str) -> _Kind | None:
    kept = "  ".join(name for name in names.split() if not _DESCRIPTIVE.match(name))
    words = _words(kept)
    if _NOISE.search(words):
        return "noise"
    if _MARGIN.search(words):
        return "margin"
    return "links" if _LINKS.search(words) else None


def _words(names: str) -> str:
    return re.sub(r"[-_]+|(?<=[a-z])(?=[A-Z])", " ", names).lower()
