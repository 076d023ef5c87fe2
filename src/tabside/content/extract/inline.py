"""Rewrites text whose meaning depends on styling: superscripts, strikethrough and spacing."""

import re

import regex
from selectolax.lexbor import LexborNode

from tabside.content.extract import dom
from tabside.content.extract.dom import attribute

_STRUCK = """del, s, strike, [style*="line-through" i], .line-through, .strikethrough, .strike,
    .text-decoration-line-through, .old-price, .price-old, .was-price, .compare-at-price"""
_SUPERSCRIPT = str.maketrans("0123456789+-−()n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁽⁾ⁿ")
_SUBSCRIPT = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_ORDINAL = re.compile(r"st|nd|rd|th|er|re|e|ème|[oaºª]", re.IGNORECASE)
_CENTS = 'sup, small, span:is([class*="cents"], [class*="fraction"], [class*="decimal"])'
_INLINE = ":is(span, a, b, strong, em, small, time, label)"
_NEIGHBOURS = f"{_INLINE} + {_INLINE}:not(pre *, code *, kbd *, .sig *, .katex *)"
_CURRENCY, _AMOUNT = r"(?:\p{Sc}|\b[A-Z]{3}\b)", r"\d+(?:[.,]\d{3})*[.,]?\0"
_PRICE = regex.compile(rf"{_CURRENCY}\s?{_AMOUNT}|(?<![\d.,]){_AMOUNT}\s?{_CURRENCY}")
_NEW_WORD = regex.compile(r"[\p{Ll}\d:][\p{Lu}\p{Sc}]|[\p{L}:]\d|\d\p{Ll}")


def normalise_inline(body: LexborNode) -> None:
    dom.remove(body.css(_STRUCK))
    for node in body.css("[data-cfemail]"):
        node.replace_with(_decode_email(attribute(node, "data-cfemail")))
    for node in body.css('a[href*="/cdn-cgi/l/email-protection"]'):
        node.attrs["href"] = "mailto:"
    for node in body.css(f"{_CENTS}, sub"):
        if (text := _sup_or_sub_text(node)) is not None:
            node.replace_with(text)
    for node in body.css(_NEIGHBOURS):
        if node.prev and node.prev.is_element_node and _are_two_words(node.prev, node):
            node.insert_before(" ")


def _decode_email(code: str) -> str:
    """Decodes an address that Cloudflare obfuscated by XORing each byte with the first."""
    if not re.fullmatch(r"(?:[0-9a-fA-F]{2})+", code):
        return ""
    key, *rest = bytes.fromhex(code)
    return bytes(byte ^ key for byte in rest).decode(errors="replace")


def _sup_or_sub_text(node: LexborNode) -> str | None:
    """The plain text for a superscript, a subscript or a price's cents. None leaves it as it is."""
    text, before = node.text(strip=True), _adjacent_text(node, "prev")[-20:]
    if node.tag == "sub":
        return text.translate(_SUBSCRIPT) if re.search(r"[\d/⁄]$", before) else None
    if node.tag == "sup" and _is_footnote(node):
        return ""
    around = before + "\0" + _adjacent_text(node, "next")[:5]
    if re.fullmatch(r"[.,]?\d\d", text) and (price := _PRICE.search(around)):
        parted = not (text[0].isdigit() and before[-1].isdigit())
        return text if parted else ("," if "." in price[0] else ".") + text
    if node.tag != "sup":
        return None
    if re.fullmatch(r"[\d+−(),n -]+", text):
        return text.translate(_SUPERSCRIPT)
    is_power = before[-1:].isdigit() and text[:1].isalnum() and not _ORDINAL.fullmatch(text)
    return f"^{text}" if is_power else None


def _is_footnote(node: LexborNode) -> bool:
    link = node.css_first("a") or node.parent
    return bool(
        link and "#" in attribute(link, "href") and dom.text_length(link) <= dom.text_length(node)
    )


def _adjacent_text(node: LexborNode, side: str) -> str:
    """The text next to an element, within its block."""
    parts: list[str] = []
    for step in dom.self_and_ancestors(node):
        if step.tag in dom.BLOCKS or len(parts) > 2:
            break
        while len(parts) <= 2 and (step := getattr(step, side)):
            parts.append(step.text() or "")
    return "".join(reversed(parts) if side == "prev" else parts)


def _are_two_words(first: LexborNode, second: LexborNode) -> bool:
    """Whether adjacent elements need a space. CSS may separate them, or they may be one word."""
    left, right = first.text(), second.text()
    if len(left) < 2 or not right:
        return False
    own, other = ({*attribute(node, "class").split()} for node in (first, second))
    edge = left[-1] + right[0]
    if not (own <= other or other <= own):
        return bool(_NEW_WORD.match(edge)) or (edge.isalnum() and edge.isascii())
    texts = (node.text() for node in (first.prev, second.next) if node and node.is_text_node)
    in_sentence = first.tag == second.tag and any(map(str.strip, texts))
    return bool(_NEW_WORD.match(edge)) and not in_sentence
