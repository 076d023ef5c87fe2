"""The checked cases of a recipe. They are kept, so that another machine can train on them."""

import gzip
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from random import Random

from pydantic import BaseModel
from tokenizers import Tokenizer

from tabside.errors import TabsideError
from tabside.models.adapters import PromptAndOutput
from tabside.tuning.actions.dry_run import DryRun, start_dry_run
from tabside.tuning.actions.phrasings import read_phrasings
from tabside.tuning.actions.recipe import Recipe, ReviewedReport
from tabside.tuning.actions.synthesis import Draft, Synthesiser, hold_out
from tabside.tuning.actions.utterance import Thing

_MAX_STATES, _MAX_TESTS = 20_000, 2000
_BATCH = 2000
_REPORT_REPEATS = 20
# A phrasing is reported as broken if it fails this often and never works.
_BROKEN_AFTER_FAILURES = 8


class TrainingCases(BaseModel):
    key: str
    taught: list[PromptAndOutput]
    held_out: list[PromptAndOutput]
    phrasings: int
    reports: int
    dropped: int
    warnings: list[str]

    @classmethod
    def load(cls, path: Path, recipe: Recipe) -> "TrainingCases | None":
        try:
            cases = cls.model_validate_json(gzip.decompress(path.read_bytes()))
        except (OSError, EOFError, ValueError, zlib.error):
            return None
        return cases if cases.key == recipe.key else None

    def save(self, path: Path) -> None:
        path.write_bytes(gzip.compress(self.model_dump_json().encode(), 6, mtime=0))


@dataclass
class _Checker:
    dry_run: DryRun
    status: Callable[[str], None]
    dropped: Counter[str] = field(default_factory=Counter)
    faults: dict[str, str] = field(default_factory=dict)
    worked: set[str] = field(default_factory=set)

    def gather(self, drafts: Iterator[Draft | str], count: int) -> list[PromptAndOutput]:
        cases: list[PromptAndOutput] = []
        while len(cases) < count and (batch := [*islice(drafts, min(_BATCH, 2 * count + 50))]):
            self.status(f"Running case {len(cases):,} of {count:,}")
            if not (passed := self._check(batch)):
                break
            cases += passed
        return cases[:count]

    def _check(self, batch: list[Draft | str]) -> list[PromptAndOutput]:
        drafts, passed = [draft for draft in batch if isinstance(draft, Draft)], []
        for where in (draft for draft in batch if isinstance(draft, str)):
            self._drop(where, "No state has a thing that it fits.")
        for draft, result in zip(drafts, self.dry_run.check(drafts), strict=True):
            if "fault" in result:
                self._drop(draft.where, result["fault"])
            else:
                self.worked.add(draft.where)
                passed.append((result["prompt"], result["output"]))
        return passed

    def _drop(self, where: str, fault: str) -> None:
        self.dropped[where] += 1
        self.faults[where] = fault

    def broken_phrasings(self) -> list[str]:
        often = [
            where for where, count in self.dropped.most_common() if count >= _BROKEN_AFTER_FAILURES
        ]
        return [f"{w} never worked: {self.faults[w]}" for w in often if w and w not in self.worked]


def make_cases(
    recipe: Recipe, tokenizer: Path, chromium: Path | None, status: Callable[[str], None]
) -> TrainingCases:
    random, manifest = Random(recipe.seed), recipe.vocabulary.manifest()
    schemas = {tool["name"]: tool["inputSchema"] for tool in manifest["tools"]}
    languages = read_phrasings(recipe.phrasings, schemas)
    reports = recipe.read_reports()
    reviewed = [report for report in reports if report.calls]
    status("Opening the app's states")
    states = recipe.make_states(min(_MAX_STATES, recipe.cases), random)
    scenes = [report.scene for report in reviewed]
    with start_dry_run(recipe.app, manifest, scenes + states, chromium) as dry_run:
        corrections = _corrections(reviewed, dry_run)
        things = [[*map(Thing.of, snapshot["things"])] for snapshot in dry_run.snapshots]
        synthesiser = Synthesiser(schemas, things, _common_words(tokenizer), random)
        checker = _Checker(dry_run, status)
        training, held_out = hold_out(languages, random)
        cases = checker.gather(synthesiser.drafts(training), recipe.cases)
        tests = checker.gather(synthesiser.drafts(held_out), min(_MAX_TESTS, recipe.cases // 5 + 1))
    warnings = checker.broken_phrasings()
    if not cases:
        raise TabsideError(" ".join(["No case could be run.", *warnings[:1]]))
    if missing_tools := [
        name for name in schemas if not any(name in s.commands for s in languages)
    ]:
        warnings.append(
            f"The model will not learn {', '.join(missing_tools)}: there are no phrasings."
        )
    if unreviewed := len(reports) - len(reviewed):
        warnings.append(f'Reports left out since they have no "calls": {unreviewed}.')
    lines = {line.where for s in languages for each in s.commands.values() for line in each}
    return TrainingCases(
        key=recipe.key,
        taught=cases + corrections * _REPORT_REPEATS,
        held_out=tests,
        phrasings=len(lines),
        reports=len(reviewed),
        dropped=checker.dropped.total(),
        warnings=warnings,
    )


def _corrections(reports: list[ReviewedReport], dry_run: DryRun) -> list[PromptAndOutput]:
    drafts = [Draft(at, r.say, r.calls or "", [], False, r.where) for at, r in enumerate(reports)]
    results = dry_run.check(drafts)
    for draft, result in zip(drafts, results, strict=True):
        if "fault" in result:
            raise TabsideError(f"{draft.where}: its calls do not run. {result['fault']}")
    return [(result["prompt"], result["output"]) for result in results]


def _common_words(tokenizer: Path) -> list[str]:
    """The words that the model has a token for. Ġ is the space before one."""
    tokens = Tokenizer.from_file(str(tokenizer)).get_vocab()
    words = (token[1:] for token in tokens if token[0] == "Ġ")
    return sorted(w for w in words if len(w) > 3 and w.isascii() and w.isalpha() and w.islower())
