"""Renders an MDX component as plain HTML, guessing from its name and its properties."""

import re
from html import escape

from tabside.content.extract.icons import symbol

_TAB = re.compile(r"(?:code_?)?tab_?(?:item|panel)?", re.IGNORECASE)
_TABS = re.compile(r"(?:code_?)?tab(?:s|pane|set)", re.IGNORECASE)
_FOLDING = re.compile(r"details|accordion(?:item)?|expand\w*|collaps\w+|dropdown", re.IGNORECASE)
_TITLES = ("label", "title", "header", "heading", "summary", "question", "term", "tabname")
_TEXTS = ("subtitle", "description", "text", "content", "body", "message", "answer", "caption")
_WARNINGS = ("warning", "caution", "danger", "deprecated")


def render_component(name: str, props: list[tuple[str, str]], own_line: bool) -> tuple[str, str]:
    """The HTML before the component's content, and after it."""
    named = dict(reversed([prop for prop in props if prop[1]]))
    title = next((_text(named[key]) for key in _TITLES if key in named), "")
    if sign := symbol(named.get("name") or named.get("icon", "") if name == "Icon" else name):
        return f"<span>{sign} ", "</span>"
    if _TABS.fullmatch(name):
        return "<div>", "</div>"
    if _TAB.fullmatch(name):
        label = title or _text(named.get("name") or named.get("value") or named.get("lang", ""))
        return f'<div class="admonition tab"><p class="admonition-title">{label}</p>', "</div>"
    texts = [(key, _text(value)) for key, value in props if key in _TITLES + _TEXTS and value]
    if not own_line:
        return "<span>" + "".join(f"{text} " for key, text in texts if key in _TEXTS), "</span>"
    if title and len(texts) == 1 and (_FOLDING.fullmatch(name) or title.endswith("?")):
        return f"<details open><summary>{title}</summary>", "</details>"
    if not title and name.lower() in _WARNINGS:
        texts.insert(0, ("title", name.capitalize()))
    shown = (f"<p><b>{text}</b></p>" if key in _TITLES else f"<p>{text}</p>" for key, text in texts)
    code = f"<pre>{escape(named['code'])}</pre>".replace("\n", "&#10;") if "code" in named else ""
    return f"<div>{''.join(shown)}{code}", "</div>"


def _text(value: str) -> str:
    return escape(" ".join(value.replace("`", "").replace("**", "").split()))
