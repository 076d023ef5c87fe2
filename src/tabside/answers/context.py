"""A site together with the store, assistant and cloud endpoint that operations on it need."""

from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from typing import Self

from tabside.answers.assistant import Assistant
from tabside.answers.cloud.endpoint import Endpoint
from tabside.store.sites import Site
from tabside.store.store import Store


@dataclass(frozen=True, slots=True)
class SiteContext:
    store: Store
    assistant: Assistant
    site: Site
    cloud: Endpoint | None

    def reloaded(self) -> Self:
        return replace(self, site=self.store.sites.get(self.site.name))


def today() -> date:
    return datetime.now(UTC).date()
