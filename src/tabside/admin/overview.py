"""A site's usage statistics, computed from its daily counters."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta

from tabside.answers.context import SiteContext, today

OUTCOMES = {
    "quote": "Quoted",
    "device": "Written on the device",
    "cloud": "Written in the cloud",
    "not_found": "Not answered",
    "private": "Searched on the device",
}


@dataclass(frozen=True, slots=True)
class Usage:
    counts: Counter[str]

    def of(self, events: Iterable[str]) -> int:
        return sum(self.counts[event] for event in events)

    @property
    def questions(self) -> int:
        return self.of(OUTCOMES)

    @property
    def answer_rate(self) -> float | None:
        """The share answered. Questions searched on the device have no known outcome."""
        known = self.of(["answered", "not_found"])
        return self.counts["answered"] / known if known else None


@dataclass(frozen=True, slots=True)
class Overview:
    days: dict[date, Usage]
    total: Usage


def overview(context: SiteContext, days: int) -> Overview:
    period = [today() - timedelta(back) for back in reversed(range(days))]
    counted = context.store.counters.since(context.site, period[0])
    for counts in counted.values():
        counts["answered"] = counts["quote"] + counts["device"] + counts["cloud"]
    by_day = {day: Usage(counted[day]) for day in period}
    return Overview(by_day, Usage(sum((counted[day] for day in period), Counter())))
