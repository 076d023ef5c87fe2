"""Reads a page's front matter, and whether it keeps the page from visitors."""

import json
import re
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

import yaml  # type: ignore[import-untyped]

from tabside.content.extract.page import DRAFT, HIDDEN, NOINDEX, UnreadableError, tidy

_FENCED = re.compile(
    r"\s*(?P<fence>---|\+\+\+)(?P<syntax>yaml|toml|json|js)?[ \t]*\n"
    r"(?P<body>.*?)^(?:(?P=fence)|\.\.\.)[ \t]*$",
    re.DOTALL | re.MULTILINE,
)
# Pelican and MkDocs also read bare "Name: value" lines.
_BARE = re.compile(r"(?=(?:title|status|draft): )(?P<body>(?:[\w-]+: .*\n){2,})\n", re.IGNORECASE)
_YES, _NO = ("true", "yes", "1"), ("false", "no", "0", "never", "link")
_HIDDEN_IF_TRUE = ("unlisted", "hidden", "private", "headless")
_HIDDEN_IF_FALSE = ("build.render", "permalink")
_NOINDEX_IF_TRUE = (
    "noindex",
    "search.exclude",
    "searchexclude",
    "excludesearch",
    "excludefromsearch",
)
_NOINDEX_IF_FALSE = ("search", "searchable", "pagefind")


class FrontMatter:
    """Names are compared without case, hyphens or underscores. A dot goes one level down."""

    def __init__(self, values: Mapping[Any, Any] = {}) -> None:
        self.values = {_normalise_key(name): value for name, value in values.items()}

    def get(self, name: str) -> Any:
        first, dot, rest = name.partition(".")
        value = self.values.get(_normalise_key(first))
        if not dot:
            return value
        return FrontMatter(value).get(rest) if isinstance(value, dict) else None

    def text(self, *names: str) -> str:
        """The first of these that is set."""
        found = next((value for value in map(self.get, names) if value is not None), "")
        # Only one level is read, since YAML's aliases can nest a few lines into gigabytes.
        items = found if isinstance(found, list | dict) else [found]
        return tidy(" ".join(str(each) for each in items if not isinstance(each, list | dict)))

    def unpublished_reason(self, hide_future_dates: bool) -> str:
        """Why visitors should not be shown the page, if they should not."""

        def any_is(names: tuple[str, ...], answers: tuple[str, ...]) -> bool:
            return any(self.text(name).lower() in answers for name in names)

        starts = self._datetime(
            "publishdate", "pubdate", "published", *["date"] * hide_future_dates
        )
        ends, now = self._datetime("expirydate", "unpublishdate", "expires"), datetime.now(UTC)
        if any_is(("draft",), _YES) or any_is(("published", "publish"), _NO):
            return DRAFT
        if any_is(("status",), ("draft",)) or (starts and starts > now):
            return DRAFT
        if (
            any_is(_HIDDEN_IF_TRUE, _YES)
            or any_is(_HIDDEN_IF_FALSE, _NO)
            or any_is(("status",), _HIDDEN_IF_TRUE)
        ):
            return HIDDEN
        if ends and ends <= now:
            return HIDDEN
        if any_is(_NOINDEX_IF_TRUE, _YES) or any_is(_NOINDEX_IF_FALSE, _NO):
            return NOINDEX
        # Starlight takes meta tags as data.
        tags = self.get("head") if isinstance(self.get("head"), list) else []
        metas = [FrontMatter(tag).text("attrs.content") for tag in tags if isinstance(tag, dict)]
        return NOINDEX if "noindex" in " ".join([self.text("robots"), *metas]).lower() else ""

    def _datetime(self, *names: str) -> datetime | None:
        for name in names:
            with suppress(ValueError):
                moment = datetime.fromisoformat(re.sub(r" (?=[+-]\d)", "", self.text(name)))
                return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
            with suppress(ValueError):
                return datetime.strptime(self.text(name), "%b %d %Y").replace(tzinfo=UTC)
        return None


def split(text: str) -> tuple[FrontMatter, str]:
    """The front matter and the rest. Broken front matter may hide a draft, so it is refused."""
    try:
        if found := _FENCED.match(text):
            is_toml = found["fence"] == "+++" or found["syntax"] == "toml"
            values = (tomllib.loads if is_toml else yaml.safe_load)(found["body"])
            end = found.end()
        elif found := _BARE.match(text):
            lines = found["body"].splitlines()
            values, end = dict(line.partition(": ")[::2] for line in lines), found.end()
        elif re.match(r'\s*\{\s*"[^"\n]+"\s*:', text):
            values, end = json.JSONDecoder().raw_decode(text, text.index("{"))
        else:
            return FrontMatter(), text
    except (yaml.YAMLError, ValueError):
        raise UnreadableError("invalid front matter") from None
    if values is None or isinstance(values, dict):
        return FrontMatter(values or {}), text[end:]
    # The fences were horizontal rules around ordinary text.
    return FrontMatter(), text


def _normalise_key(name: object) -> str:
    return re.sub(r"[-_]", "", str(name).lower())
