"""Puts the links of a reply under the path that the server is served at."""

from dataclasses import replace
from typing import Any, TypeVar

from pydantic import BaseModel

from tabside.answers.candidates import Candidate

T = TypeVar("T")


def public_url(url: str, root: str) -> str:
    """Only the pages that Tabside serves itself move with its root."""
    return root + url if url.startswith("/pages/") else url


def with_root(reply: T, root: str) -> T:
    """A copy in which every `url`, at any depth, has been through `public_url`."""

    def copied(value: Any) -> Any:
        if isinstance(value, list):
            return [*map(copied, value)]
        fields = vars(value) if isinstance(value, BaseModel | Candidate) else {}
        changes = {k: public_url(v, root) if k == "url" else copied(v) for k, v in fields.items()}
        if isinstance(value, BaseModel):
            return value.model_copy(update=changes)
        return replace(value, **changes) if changes else value

    rooted: T = copied(reply) if root else reply
    return rooted
