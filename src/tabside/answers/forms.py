"""Help with a site's forms: authorising one, and describing it to the browser as a tool."""

import json
from typing import Literal

from pydantic import BaseModel, ConfigDict

from tabside.actions.declare import from_mcp
from tabside.actions.vocabulary import Example, Vocabulary
from tabside.answers.context import SiteContext
from tabside.answers.refresh import refresh
from tabside.content.extract.page import tidy
from tabside.errors import TabsideError
from tabside.store.forms import PageForm
from tabside.text.document import Field
from tabside.text.terms import words

ContactDetail = Literal["name", "email", "tel", ""]
# Invented values for the prompt's example. Without one, a model refuses many valid requests.
_SAMPLES: dict[ContactDetail, str] = {
    "name": "Kim Oakley",
    "email": "kim@example.org",
    "tel": "555 0100",
}
_SAMPLE_PHRASES = {"name": "I am {}", "email": "write to {}", "tel": "call me on {}"}


class OfferedField(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True)

    name: str
    type: str
    label: str
    options: list[tuple[str, str]]
    """Each choice's value and wording."""
    argument: str
    """Its name in the tool."""
    holds: ContactDetail
    """The visitor's detail that it asks for, if that is plain."""


class FormOffer(BaseModel):
    id: int
    url: str
    purpose: str
    lang: str
    fields: list[OfferedField]
    vocabulary: dict[str, object]


def authorise_form(context: SiteContext, page_form: PageForm, purpose: str) -> list[str]:
    if not 0 < len(purpose := tidy(purpose)) <= 200:
        raise TabsideError("Say what the form is for, in up to 200 characters")
    context.store.forms.authorise(context.site, page_form, purpose)
    return refresh(context)


def revoke_form(context: SiteContext, page_form: PageForm) -> list[str]:
    context.store.forms.revoke(context.site, page_form)
    return refresh(context)


def describe_form(page_form: PageForm) -> FormOffer:
    fields: list[OfferedField] = []
    for number, field in enumerate(page_form.form.fields):
        argument = "_".join(words(field.label))[:40].encode("ascii", "ignore").decode().strip("_")
        if not argument[:1].isalpha() or argument in (each.argument for each in fields):
            argument = f"field__{number}"
        shown = {name: getattr(field, name) for name in ("name", "type", "label", "options")}
        fields.append(OfferedField(**shown, argument=argument, holds=_detail_of(field)))
    assert page_form.id
    return FormOffer(
        id=page_form.id,
        url=page_form.url + (f"#{page_form.form.anchor}" if page_form.form.anchor else ""),
        purpose=page_form.purpose,
        lang=page_form.lang,
        fields=fields,
        vocabulary=_vocabulary(page_form.purpose, fields).manifest(),
    )


def _detail_of(field: Field) -> ContactDetail:
    hints = {field.type, field.autocomplete, field.name.lower().removeprefix("your-")}
    hints |= {"tel"} if "phone" in hints else set()
    hints |= {"name"} if hints & {"nombre", "nom", "fullname", "full_name"} else set()
    return next((kind for kind in _SAMPLES if kind in hints), "")


def _vocabulary(purpose: str, fields: list[OfferedField]) -> Vocabulary:
    properties = {
        field.argument: {"type": "string", "description": field.label}
        | ({"enum": [*dict.fromkeys(text for _, text in field.options)]} if field.options else {})
        for field in fields
    }
    schema = {"type": "object", "properties": properties}
    entry = {"name": "fill", "description": f"Fill in: {purpose}", "inputSchema": schema}
    fill = from_mcp(entry | {"annotations": {"destructiveHint": False}})
    known = {field.holds: field.argument for field in reversed(fields) if field.holds}
    examples = [Example("Where is the form?", "nothing()")]
    if kinds := sorted(known, key=lambda kind: list(properties).index(known[kind])):
        say = ", ".join(_SAMPLE_PHRASES[kind].format(_SAMPLES[kind]) for kind in kinds)
        values = ", ".join(f"{known[kind]}={json.dumps(_SAMPLES[kind])}" for kind in kinds)
        examples.append(Example(say, f"fill({values})"))
    return Vocabulary([fill], examples)
