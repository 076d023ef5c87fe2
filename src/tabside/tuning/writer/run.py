"""From the rows to the writer's adapter."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from random import Random

from tabside.models.adapters import PromptAndOutput
from tabside.models.download import fetch
from tabside.models.profiles import WriterProfile
from tabside.tuning.hold_out import hold_out
from tabside.tuning.judge.rows import TrainingSite
from tabside.tuning.judge.run import CASES, StatusCallback
from tabside.tuning.writer.mining import WriterSite, mine
from tabside.tuning.writer.prompts import DECLINE, examples
from tabside.tuning.writer.rows import ROWS, read_planted, read_rows

_RANK, _LEARNING_RATE, _PASSES = 32, 6e-4, 3


def prepare_cases(
    sites: Sequence[TrainingSite], rows: Path, folder: Path, status: StatusCallback
) -> list[WriterSite]:
    """Mines the sites that have a file in `rows`, or reuses the last run's unchanged ones."""
    (folder / CASES).mkdir(exist_ok=True)
    chosen = [(site, file) for site in sites if (file := rows / f"{site.name}.txt").exists()]
    mined = []
    for number, (site, file) in enumerate(chosen, 1):
        digest = hashlib.sha256(site.hash.encode() + file.read_bytes()).hexdigest()[:12]
        if not (path := folder / CASES / f"{site.name}.{digest}.json").exists():
            status(f"Searching site {number} of {len(chosen)}, {site.name}")
            cases = mine(site, read_rows(file), folder / CASES / "packages")
            (partial := path.with_suffix(".partial")).write_text(cases.model_dump_json(), "utf-8")
            partial.replace(path)
        mined.append(WriterSite.model_validate_json(path.read_bytes()))
    return mined


def train(
    base: WriterProfile,
    sites: Sequence[WriterSite],
    folder: Path,
    seed: int,
    status: StatusCallback,
) -> str:
    """Writes the adapter with its card, and says how well it picks a section."""
    from tabside.tuning.language_model import SCALE, LanguageModelTrainer

    random, planted = Random(seed), read_planted(ROWS)

    def examples_of(some: Sequence[WriterSite]) -> list[PromptAndOutput]:
        cases = [(case, planted.get(site.lang, [])) for site in some for case in site.cases]
        return [example for case, lines in cases for example in examples(case, lines, random)]

    taught, held_out = hold_out(sites)
    trainer = LanguageModelTrainer(fetch(base, status), _RANK, seed, status)
    trainer.train([each for _ in range(_PASSES) for each in examples_of(taught)], _LEARNING_RATE)
    trainer.save(folder)

    tests = [example for example in examples_of(held_out) if example[0].startswith("[1]")]
    firsts = trainer.first_tokens([prompt for prompt, _ in tests])
    accuracy = _accuracy_line([output for _, output in tests], firsts)
    settings = f"LoRA of rank {_RANK} and scale {SCALE}, {_PASSES} passes, seed {seed}"
    (folder / "README.md").write_text(_model_card(base, taught, settings, accuracy), "utf-8")
    return accuracy


def _accuracy_line(outputs: Sequence[str], firsts: Sequence[str]) -> str:
    pairs = list(zip(outputs, firsts, strict=True))
    picked = [first in out.partition(":")[0].split() for out, first in pairs if out != DECLINE]
    declined = [first == DECLINE for out, first in pairs if out == DECLINE]
    return (
        f"On held-out sites, it picks a right section for {sum(picked):,} of {len(picked):,} "
        f"answerable questions, and declines {sum(declined):,} of {len(declined):,} others."
    )


def _model_card(
    base: WriterProfile, sites: Sequence[WriterSite], settings: str, accuracy: str
) -> str:
    questions = sum(len(site.cases) for site in sites)
    return f"""---
base_model: {base.repository}
license: {(base.licence or "other").lower()}
tags: [lora, tabside]
---

# Tabside's writer, on {base.label}

It answers a question in one to three sentences from two or three sections of a site, or declines.
It also rewrites a follow-up so that it stands alone. `tabside tune writer` makes this folder.

- **Data:** {questions:,} questions on {len(sites)} sites, all model-written and model-labelled.
- **Training:** {settings}.
- **Accuracy:** {accuracy}
- **Limits:** that figure does not judge the wording of its answers, which need a checker.
"""
