"""Attaches each tab's and accordion panel's label to its content."""

from collections.abc import Iterator

from selectolax.lexbor import LexborNode

from tabside.content.extract import dom
from tabside.content.extract.dom import attribute

HEADING = "data-tabside-heading"
"""On an element whose whole content stands under this heading."""
SHOWN = "data-tabside-shown"
"""On an element that is hidden only until a visitor opens it."""
_STRIPS = """[role="tablist"], .tabbed-labels, .nav-tabs, .vp-code-group > .tabs,
    .nav-pills:has([data-bs-toggle], [data-toggle])"""
_PANELS = '[role="tabpanel"], .tabbed-block, .tab-pane, .vp-code-group > .blocks > div'
_LABELS_BEFORE = "label:is(.tab-label, .sd-tab-label), .tabbed-set > label"
_TITLES_INSIDE = ".admonition:is(.tab, .is-collapsible) > .admonition-title"
_TARGETS = ("aria-controls", "data-bs-target", "data-target", "href")
# A tab this short stays in its section, so that a command is quoted with its explanation.
_MAX_INLINE_TAB_LENGTH = 300
_LEVELS_UP = 3


def label_panels(body: LexborNode) -> None:
    by_id = {node.id: node for node in body.css("[id]")}
    for label, panel in [*_tabs(body, by_id)]:
        _attach_label(
            panel, dom.text_line(label), inline_if_short=not dom.is_question(dom.text_line(label))
        )
        label.decompose(recursive=False)
    for toggle in body.css("a:is([data-toggle], [data-bs-toggle], [aria-controls])"):
        if target := _target(toggle, by_id):
            target.attrs[SHOWN] = ""
    for button in body.css("button, [role='button'][aria-expanded]"):
        _label_accordion(button, by_id)


def _tabs(
    body: LexborNode, by_id: dict[str | None, LexborNode]
) -> Iterator[tuple[LexborNode, LexborNode]]:
    for strip in body.css(_STRIPS):
        labels = dom.outermost(strip.css('[role="tab"], label, a, button'))
        targets = [_target(label, by_id) for label in labels]
        panels = [each for each in targets if each] if all(targets) else _panels_after(strip)
        if len(panels) == 1:
            # Only the open tab is in the page.
            labels = strip.css('[aria-selected="true"]') or labels
        if len(labels) == len(panels):
            yield from zip(labels, panels, strict=True)
    for label in body.css(_LABELS_BEFORE):
        if panel := dom.sibling(label, "next"):
            yield label, panel
    for title in body.css(_TITLES_INSIDE):
        if title.parent:
            yield title, title.parent


def _target(label: LexborNode, by_id: dict[str | None, LexborNode]) -> LexborNode | None:
    names = (attribute(label, name).removeprefix("#") for name in _TARGETS)
    return next((by_id[name] for name in names if name in by_id), None)


def _panels_after(strip: LexborNode) -> list[LexborNode]:
    for start in [*dom.self_and_ancestors(strip)][:_LEVELS_UP]:
        panels: list[LexborNode] = []
        node = dom.sibling(start, "next")
        while node and not _is_strip(node):
            panels += dom.outermost(node.css(_PANELS))
            node = dom.sibling(node, "next")
        if panels:
            return panels
    return []


def _is_strip(node: LexborNode) -> bool:
    first = node.css_first(_STRIPS)
    return bool(first and first.mem_id == node.mem_id)


def _label_accordion(button: LexborNode, by_id: dict[str | None, LexborNode]) -> None:
    text = dom.text_line(button).rstrip(" +−▼▾")
    if any(step.tag == "dt" for step in dom.self_and_ancestors(button)):
        return
    heading = next(
        (step for step in dom.self_and_ancestors(button) if step.tag in dom.HEADINGS), None
    )
    label, panel = heading or button, _target(button, by_id)
    if panel:
        panel.attrs[SHOWN] = ""
    opens = "aria-expanded" in button.attrs and (heading or "accordion" in str(button.attributes))
    if dom.is_question(text) or (text and opens):
        if panel := panel or dom.sibling(label, "next") or dom.sibling(label.parent, "next"):
            _attach_label(
                panel, text, inline_if_short=False, anchor=dom.anchor(heading) if heading else ""
            )
            label.decompose(recursive=False)
    elif not heading and button.tag == "button":
        button.decompose(recursive=False)


def _attach_label(panel: LexborNode, text: str, inline_if_short: bool, anchor: str = "") -> None:
    panel.attrs[SHOWN] = ""
    blocks = [each for each in panel.iter() if dom.text_length(each) and each.tag != "-comment"]
    blocks = [each for each in blocks if attribute(each, "class") != "admonition-title"]
    if not text:
        return
    if not inline_if_short or dom.text_length(panel) > _MAX_INLINE_TAB_LENGTH or len(blocks) > 2:
        panel.attrs[HEADING] = text
        panel.attrs["id"] = anchor
    elif blocks and blocks[0].tag == "p" and blocks[0].first_child:
        blocks[0].first_child.insert_before(f"{text.rstrip(':')}: ")
    elif panel.first_child:
        panel.first_child.insert_before(f"{text.rstrip(':')}: ")
