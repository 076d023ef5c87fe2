"""Removes what a visitor does not see, or would not read as text."""

import re

from selectolax.lexbor import LexborNode

from tabside.content.extract import dom, icons, inline, panels
from tabside.content.extract.boilerplate import MAIN
from tabside.content.extract.dom import attribute

_NOT_TEXT = """script, style, template, noscript, canvas, iframe, object, video, audio, select,
    textarea, input, dialog, rt, annotation, .headerlink, .permalink, .header-anchor, .hash-link,
    .footnote-backref, sup.reference, [data-pagefind-ignore], [data-search-exclude]"""
_MAYBE_HIDDEN = """[hidden], [style*="none" i], [style*="hidden" i], .hidden, .hide, .d-none,
    .is-hidden, .u-hidden, .invisible, .display-none, .ng-hide, .uk-hidden, .w3-hide,
    .w-condition-invisible"""
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_HIDING_CLASS = re.compile(
    r"(?<!\S)(?:(?:is-|u-|uk-)?hidden|(?:ng-|w3-)?hide|d(?:isplay)?-none|\S*invisible)(?!\S)"
)
# Bootstrap's and Tailwind's ways to show it again at some width, or when it is opened.
_SHOWING_CLASS = re.compile(
    r"(?<!\S)(?:d-(?:sm|md|lg|x+l)-|(?!print:|dark:)\S+:!?)"
    r"(?:block|flex|grid|inline|table|contents|visible|list-item|line-clamp)|\bshow-for-"
)
_COLLAPSIBLE = re.compile(
    r"(?<![a-z])(?:accordion|collaps\w*|tabs?|tab(?:panel?|item|content)|faq|answer|toggle"
    r"|region|until-found|wow)(?![a-z])",
    re.IGNORECASE,
)
_LINE_NUMBERS = """.linenos, .lineno, .line-numbers-rows, .line-numbers-wrapper,
    pre :is(.ln, .lnt, .gutter, [class*="line-number"], [class*="linenumber" i],
    [style*="user-select"], .select-none), td:first-child:has(+ td pre), td:is(.gutter, .gl)"""


def remove_hidden(body: LexborNode) -> None:
    dom.remove(body.css(_NOT_TEXT))
    dom.remove([a for a in body.css('a[href^="#"]') if a.text(strip=True) in ("¶", "#", "§", "🔗")])
    dom.remove([node for node in body.css(_LINE_NUMBERS) if _is_line_numbers(node)])
    icons.replace_icons(body)
    dom.remove(body.css(f"svg, {icons.SCREEN_READER_ONLY}"))
    panels.label_panels(body)
    dom.remove(
        [
            node
            for node in body.css(_MAYBE_HIDDEN)
            if _is_hidden(node) and not _can_be_revealed(node)
        ]
    )
    inline.normalise_inline(body)


def _is_line_numbers(node: LexborNode) -> bool:
    """In a table, a first cell may also be a code that the listing beside it explains."""
    text = node.text(separator=" ")
    is_named = re.search(r"line|gutter|\bln|\bgl\b", attribute(node, "class"))
    is_gutter = node.tag != "td" or is_named or node.css_first("pre")
    return bool(is_gutter and re.fullmatch(r"[\d\s.:|]*", text))


def _is_hidden(node: LexborNode) -> bool:
    if "hidden" in node.attrs or _HIDING_STYLE.search(attribute(node, "style")):
        return True
    classes = attribute(node, "class")
    return bool(_HIDING_CLASS.search(classes) and not _SHOWING_CLASS.search(classes))


def _can_be_revealed(node: LexborNode) -> bool:
    """Whether a click shows it, or a script shows it as the whole page."""
    traits = " ".join(attribute(node, name) for name in ("class", "role", "hidden"))
    if {panels.SHOWN, "x-show"} & {*node.attributes} or _COLLAPSIBLE.search(traits):
        return True
    if node.tag == "body" or node.css_first(MAIN):
        return True
    if node.css_first("h1") and len(node.parser.css("h1")) == 1:
        return dom.text_length(node) > dom.text_length(node.parser.body or node) / 2
    before = dom.sibling(node, "prev")
    return bool(before and before.tag != "form" and dom.is_question(dom.text_line(before)))
