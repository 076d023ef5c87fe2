"""Reads Markdown, and renders it as the page that a quote links to."""

import re
import tomllib
from collections.abc import Sequence
from html import escape
from typing import Any

import frontmatter
import yaml  # type: ignore[import-untyped]
from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.token import Token
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.anchors import anchors_plugin
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.footnote import footnote_plugin

from tabside.text.extract import html
from tabside.text.extract.charset import decode_text
from tabside.text.extract.page import Page, UnreadableError, tidy


def extract(data: bytes) -> Page:
    settings, body = _split(data)

    def setting(*names: str) -> str:
        found = next((settings[name] for name in names if settings.get(name) is not None), "")
        # Only one level is read, since YAML's aliases can nest a few lines into gigabytes.
        items = found if isinstance(found, list | dict) else [found]
        return tidy(" ".join(str(each) for each in items if not isinstance(each, list | dict)))

    if setting("draft").lower() in ("true", "yes") or setting("published").lower() == "false":
        return Page(skip="draft")
    if setting("noindex").lower() == "true" or "noindex" in setting("robots").lower():
        return Page(skip="marked noindex")
    # YAML reads Norway's "no" as a boolean.
    lang = setting("lang", "language", "locale").replace("False", "no")
    return html.extract_fragment(_READER.render(body), setting("title"), lang)


def render(data: bytes) -> str:
    """An HTML fragment whose heading ids are the extracted anchors. Raw HTML is escaped."""
    return str(_DISPLAY.render(_split(data)[1]))


def _split(data: bytes) -> tuple[dict[str, Any], str]:
    """The front matter and the rest. Broken front matter may hide a draft, so it is refused."""
    text = decode_text(data)
    try:
        if toml := re.match(r"\s*\+\+\+\n(.*?)^\+\+\+$", text, re.DOTALL | re.MULTILINE):
            settings, body = tomllib.loads(toml[1]), text[toml.end() :]
        elif text.lstrip().startswith("---"):
            settings, body = frontmatter.parse(text)
        else:
            settings, body = {}, text
    except (yaml.YAMLError, ValueError):
        raise UnreadableError("invalid front matter") from None
    return {str(name).lower(): value for name, value in settings.items()}, body


def _explicit_ids(state: StateCore) -> None:
    """`## Prices {#prices}`, as most site generators read it."""
    for opening, inline in zip(state.tokens, state.tokens[1:], strict=False):
        if opening.type == "heading_open" and (
            found := re.search(r"\s*\{:? ?#([\w.-]+) ?\}$", inline.content)
        ):
            opening.attrSet("id", found[1])
            inline.content = inline.content[: found.start()]


def _as_text(_renderer: object, tokens: Sequence[Token], index: int, *_: object) -> str:
    return escape(re.sub(r"<!--.*?-->", "", tokens[index].content, flags=re.DOTALL))


def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    parser.use(admon_plugin).use(deflist_plugin).use(footnote_plugin)
    parser.use(anchors_plugin, max_level=6)
    parser.core.ruler.before("inline", "explicit_ids", _explicit_ids)
    return parser


# Both parse alike, so their headings get the same ids. They differ in how raw HTML comes out.
_READER = _parser()
_DISPLAY = _parser()
_DISPLAY.add_render_rule("html_block", _as_text)
_DISPLAY.add_render_rule("html_inline", _as_text)
