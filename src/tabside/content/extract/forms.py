"""Finds a page's forms, with only the fields that an assistant may fill in."""

import json
import re
from importlib.resources import files

from selectolax.lexbor import LexborHTMLParser, LexborNode

from tabside.content.extract import dom
from tabside.content.extract.dom import attribute
from tabside.content.extract.page import tidy
from tabside.text.document import Field, Form

# The browser checks each field against the same patterns before it writes.
_PATTERNS = json.loads(files("tabside.content.extract").joinpath("forms.json").read_bytes())
_PRIVATE, _CONSENT = (re.compile(_PATTERNS[name], re.I) for name in ("private", "consent"))
_TYPES = {"text", "email", "tel", "url", "number", "date", "time", "textarea", "select", "radio"}
_HIDING_STYLE = re.compile(r"display:\s*none|visibility:\s*hidden|left:\s*-\d{3}")
_MAX_FIELDS, _MAX_OPTIONS, _MAX_LABEL_LENGTH = 30, 300, 120


def find_forms(tree: LexborHTMLParser) -> tuple[Form, ...]:
    forms, heading = [], ""
    labels = {attribute(label, "for"): label for label in tree.css("label[for]")}
    for node in tree.css("h1, h2, h3, h4, form") if tree.css_first("form") else ():
        if node.tag != "form":
            heading = dom.text_line(node)
        elif fields := _fields(node, labels):
            own = node.css_first("h1, h2, h3, h4")
            title = attribute(node, "aria-label") or (dom.text_line(own) if own else heading)
            forms.append(Form(title[:_MAX_LABEL_LENGTH], attribute(node, "id"), fields))
    return tuple({form.hash: form for form in forms}.values())


def _fields(form: LexborNode, labels: dict[str, LexborNode]) -> tuple[Field, ...]:
    groups: dict[str, list[LexborNode]] = {}
    for control in form.css("input, textarea, select"):
        name = attribute(control, "name") or attribute(control, "id")
        if name and _type(control) in _TYPES and not _is_unusable(control, form):
            groups.setdefault(name, []).append(control)
    if attribute(form, "role") == "search" or groups.keys() <= {"q", "s", "query", "search"}:
        return ()
    fields = (_field(name, controls, labels) for name, controls in groups.items())
    return tuple(field for field in fields if _may_fill(field))[:_MAX_FIELDS]


def _type(control: LexborNode) -> str:
    return (
        attribute(control, "type").lower() or "text"
        if control.tag == "input"
        else control.tag or ""
    )


def _is_unusable(control: LexborNode, form: LexborNode) -> bool:
    """A hidden field is usually a spam trap. The form itself may be hidden, as in a dialog."""
    if {"disabled", "readonly", "multiple"} & control.attributes.keys():
        return True
    for node in dom.self_and_ancestors(control):
        if node.mem_id == form.mem_id:
            break
        hidden = "hidden" in node.attributes or attribute(node, "aria-hidden") == "true"
        if hidden or _HIDING_STYLE.search(attribute(node, "style")):
            return True
    return attribute(control, "tabindex") == "-1"


def _field(name: str, controls: list[LexborNode], labels: dict[str, LexborNode]) -> Field:
    first, kind = controls[0], _type(controls[0])
    label = _label(first, labels)
    if kind == "radio":
        options = [(attribute(each, "value"), _label(each, labels)) for each in controls]
        group = next(
            (node for node in dom.self_and_ancestors(first) if node.tag == "fieldset"), None
        )
        legend = group.css_first("legend") if group else None
        label = dom.text_line(legend) if legend else ""
    else:
        texts = [(each, dom.text_line(each)) for each in first.css("option:not([disabled])")]
        options = [(each.attributes.get("value", text) or "", text) for each, text in texts]
    choices = tuple((value, text or value) for value, text in options if value)[:_MAX_OPTIONS]
    label = label.rstrip(" *:")[:_MAX_LABEL_LENGTH] or name
    return Field(name, kind, label, attribute(first, "autocomplete").lower(), choices)


def _label(control: LexborNode, labels: dict[str, LexborNode]) -> str:
    label = labels.get(attribute(control, "id") or "\0")
    label = label or next(
        (node for node in dom.self_and_ancestors(control) if node.tag == "label"), None
    )
    text = dom.text_line(label).replace(dom.text_line(control), "") if label else ""
    return tidy(text) or attribute(control, "aria-label") or attribute(control, "placeholder")


def _may_fill(field: Field) -> bool:
    about = f"{field.name} {field.label} {field.autocomplete}"
    if field.type in ("select", "radio") and (not field.options or _CONSENT.search(about)):
        return False
    return not _PRIVATE.search(about)
