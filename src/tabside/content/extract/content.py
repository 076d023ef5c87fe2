"""Finds a page's own content among everything else that it shows."""

import re

from selectolax.lexbor import LexborNode

from tabside.content.extract import dom
from tabside.content.extract.boilerplate import ARTICLE, MAIN, prose_length, remove_boilerplate
from tabside.content.extract.facts import states_fact
from tabside.content.extract.flow import Flow
from tabside.content.extract.outline import Outline
from tabside.text.document import Section

_CONTAINERS = ("div", "section", "article", "main", "td", "tr", "tbody", "table", "center", "form")
# An article has at least this much running text, and this share of what is around it.
_ARTICLE_SIZE = 800
_ARTICLE_SHARE = 0.8
_SENTENCE_LENGTH = 80
# A dated post is one text, and the boxes after it are promotion. On other pages they are content.
_POST = """meta[property="article:published_time"], body.single-post,
    [itemtype$="/BlogPosting"], [itemtype$="/NewsArticle"]"""
_FAQS_AND_TABLES = "details, table"


def sections(body: LexborNode, title: str) -> tuple[Section, ...]:
    """The page's content, then any hours, addresses and prices from around it."""
    is_post = body.parser.css_first(_POST) is not None
    margins = remove_boilerplate(body, is_post)
    for caption in body.css("img ~ figcaption, :has(> img) ~ figcaption") if is_post else ():
        caption.decompose(recursive=False)
    root = _dominant_match(body, MAIN, share=0.3) or body
    share = 0.5 if is_post else 0.7
    article = (
        _dominant_match(root, ARTICLE, share) or _dominant_match(root, "article", share) or root
    )
    if root is not body and not is_post:
        article = root
    elif root is not body and len(root.css(_FAQS_AND_TABLES)) > len(article.css(_FAQS_AND_TABLES)):
        article = _narrow(root, is_post)  # An FAQ or a price table stands beside the article.
    else:
        article = _narrow(article, is_post)
    content = [*_lead(root, article), article]
    main_sections = read(content, title)
    if article.mem_id != body.mem_id:
        for node in content:
            node.decompose(recursive=False)
        margins.insert(0, body)
    facts = [section for margin in margins for section in _facts(margin, title)]
    return main_sections + tuple(dict.fromkeys(facts))


def read(nodes: list[LexborNode], title: str) -> tuple[Section, ...]:
    outline = Outline()
    flow = Flow(outline)
    for node in nodes:
        flow.read([node])
    return outline.sections(title)


def _dominant_match(root: LexborNode, selector: str, share: float) -> LexborNode | None:
    """The match that holds most of the text. A page of many equal cards has none."""
    best = max(root.css(selector), key=prose_length, default=None)
    return best if best is not None and prose_length(best) >= share * prose_length(root) else None


def _narrow(node: LexborNode, is_post: bool) -> LexborNode:
    """Descends into the child that holds most of the text, unless a sibling is content too."""
    total = prose_length(node)
    while total >= _ARTICLE_SIZE:
        child = max(dom.children(node, *_CONTAINERS), key=dom.text_length, default=None)
        if child is None or prose_length(child) < _ARTICLE_SHARE * total:
            break
        if any(_is_sibling_content(it, child, is_post) for it in node.iter(include_text=True)):
            break
        node = child
    return node


def _is_sibling_content(node: LexborNode, main: LexborNode, is_post: bool) -> bool:
    if node.mem_id == main.mem_id or node.is_comment_node or not dom.text_length(node):
        return False
    # Bare text, or an element with the same tag and class, continues the same document.
    if node.tag not in (*_CONTAINERS, "header", "a", "span"):
        return True
    if node.tag == main.tag and dom.attribute(node, "class") == dom.attribute(main, "class"):
        return True
    if node.css_first("pre, table, dl, details"):
        return True
    if is_post:
        return any(
            prose_length(it) >= 2 * _SENTENCE_LENGTH for it in node.css("p")
        ) and not node.css_first("h1")
    if node.css_first("h1"):
        return True
    return dom.link_share(node) < 0.1 and bool(node.css_first("p, li"))


def _lead(root: LexborNode, article: LexborNode) -> list[LexborNode]:
    """The headline and introduction, which themes often put outside the article's body."""
    lead: list[LexborNode] = []
    if article.css_first("h1"):
        return lead
    for step in dom.self_and_ancestors(article):
        if step.mem_id == root.mem_id:
            break
        before = step.prev
        while before is not None:
            if before.is_element_node:
                parts = before.css(
                    "h1, h2, h3, h4, p, [class*=lead], [class*=intro], [class*=teaser]"
                )
                lead[:0] = dom.outermost([it for it in parts if _introduces(it)])
                if before.css_first("h1"):
                    return lead
            before = before.prev
    return [] if root.tag == "body" else lead


def _introduces(node: LexborNode) -> bool:
    return node.tag in dom.HEADINGS or prose_length(node) >= _SENTENCE_LENGTH


def _facts(margin: LexborNode, title: str) -> list[Section]:
    if not states_fact(margin.text(separator=" ")):
        return []
    fact_sections = []
    for section in read([margin], title):
        texts = [" ".join(block.lines) for block in section.blocks]
        # "Sunday: closed" is no fact by itself, but belongs with the hours beside it.
        blocks = tuple(
            block
            for at, (block, text) in enumerate(zip(section.blocks, texts, strict=True))
            if (states_fact(text) and (len(text) < 300 or len(block.lines) > 1))
            or (_is_label(text) and states_fact(" ".join(texts[max(0, at - 2) : at + 2])))
        )
        if blocks:
            fact_sections.append(Section(section.headings, section.anchor, blocks))
    return fact_sections


def _is_label(text: str) -> bool:
    return len(text) < _SENTENCE_LENGTH and not re.search("©|[Cc]opyright|[Pp]owered by", text)
