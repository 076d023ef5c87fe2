"""Turns the outcomes of commands into figures."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median
from typing import ClassVar

from tabside.evals.commands.cases import CommandCase
from tabside.evals.results import Result, Results
from tabside.evals.summary import Figures, Summary, mean


@dataclass(frozen=True, slots=True)
class CommandRow:
    case: CommandCase
    result: Result
    faults: list[str] | None


@dataclass(frozen=True, slots=True)
class CommandSummary(Summary[CommandRow]):
    template: ClassVar[str] = "commands.html"

    @classmethod
    def of(cls, commands: Sequence[CommandCase], results: Results) -> "CommandSummary":
        pairs = [(each, results.by_key[each.key]) for each in commands]
        return cls(results.setup, [CommandRow(c, r, c.faults(r.reply)) for c, r in pairs])

    def figures(self, rows: Sequence[CommandRow]) -> Figures:
        return {
            "rows": len(rows),
            "correct": mean(None if row.faults is None else not row.faults for row in rows),
            "no_call": mean(not row.result.reply["calls"] for row in rows),
            "failed": mean(row.result.reply["status"] == "failed" for row in rows),
            "median_seconds": median(row.result.seconds for row in rows),
        }

    def breakdowns(self) -> dict[str, dict[str, Figures]]:
        kinds = dict.fromkeys(row.case.kind for row in self.rows)
        return {
            "kind": {k: self.figures([r for r in self.rows if r.case.kind == k]) for k in kinds}
        }
