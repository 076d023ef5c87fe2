"""Reads Markdown, and renders it as the page that a quote links to."""

import re
from dataclasses import replace
from html import escape

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.anchors import anchors_plugin
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.footnote import footnote_plugin

from tabside.content.extract import html
from tabside.content.extract.charset import decode_text
from tabside.content.extract.generators import front_matter
from tabside.content.extract.generators.expand import expand
from tabside.content.extract.generators.front_matter import FrontMatter
from tabside.content.extract.generators.source_file import FileContext
from tabside.content.extract.page import Page

_OPTIONAL_END_TAGS = {"br", "hr", "wbr", "p", "li", "dt", "dd", "tr", "td", "th", "thead", "tbody"}


def extract(data: bytes, file_context: FileContext) -> Page:
    metadata, body = split(decode_text(data), file_context)
    if reason := metadata.unpublished_reason(file_context.hide_future_dates):
        return Page(skip=reason)
    # YAML reads Norway's "no" as a boolean.
    lang = metadata.text("lang", "language", "locale").replace("False", "no")
    page = html.extract_fragment(
        _render(body, metadata, file_context), metadata.text("title"), lang
    )
    names = ("permalink", "url", "slug", "id", "categories", "category")
    return replace(page, addresses={name: metadata.text(name) for name in names})


def render(data: bytes, file_context: FileContext) -> str:
    """An HTML fragment whose heading ids are the extracted anchors."""
    metadata, body = split(decode_text(data), file_context)
    return _render(body, metadata, file_context)


def split(text: str, file_context: FileContext) -> tuple[FrontMatter, str]:
    own, body = front_matter.split(text)
    return FrontMatter(file_context.inherited.values | own.values), body


def _render(body: str, metadata: FrontMatter, file_context: FileContext) -> str:
    text, freely_indented = expand(body, metadata, file_context)
    return _escape_unclosed_tags(str(_PARSERS[freely_indented].render(text)))


def _escape_unclosed_tags(markup: str) -> str:
    """Escapes tags that are never closed, such as in "Bearer <token>" or "List<Item>"."""
    closed = _OPTIONAL_END_TAGS | set(re.findall(r"</([\w-]+)", markup.lower()))
    return re.sub(
        r"<([A-Za-z][\w-]*)>",
        lambda tag: tag[0] if tag[1].lower() in closed else escape(tag[0]),
        markup,
    )


def _explicit_ids(state: StateCore) -> None:
    """`## Prices {#prices}`, as most site generators read it."""
    for opening, inline in zip(state.tokens, state.tokens[1:], strict=False):
        if opening.type == "heading_open" and (
            found := re.search(r"\s*\{#([\w.:-]+)\}$", inline.content)
        ):
            opening.attrSet("id", found[1])
            inline.content = inline.content[: found.start()]


def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    parser.use(admon_plugin).use(deflist_plugin).use(footnote_plugin)
    parser.use(anchors_plugin, max_level=6)
    parser.core.ruler.before("inline", "explicit_ids", _explicit_ids)
    return parser


# Keyed by whether indentation is cosmetic, as it is inside components.
_PARSERS = {False: _parser(), True: _parser().disable("code")}
