"""From the rows to the writer's adapter."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from random import Random

from tabside.models.adapters import LORA_SCALE, PromptAndOutput
from tabside.models.download import fetch
from tabside.models.profiles import WriterProfile
from tabside.tuning.hold_out import hold_out
from tabside.tuning.judge.cases import SmallTalk
from tabside.tuning.judge.rows import TrainingSite
from tabside.tuning.judge.run import CASES, StatusCallback
from tabside.tuning.judge.run import prepare_cases as prepare_judge_cases
from tabside.tuning.writer.mining import WriterCase, WriterSite, from_judged, mine
from tabside.tuning.writer.prompts import DECLINE, examples
from tabside.tuning.writer.rows import ANSWERS, ROWS, read_answers, read_planted, read_rows
from tabside.tuning.writer.two_parts import two_part_cases

_RANK, _LEARNING_RATE = 16, 8e-4
# The writer's own rows have the comparisons and follow-ups, so they are shown more often.
_OWN_PASSES = 2
# The first token picks a section or declines, which matters more than any word of the answer.
_FIRST_TOKEN_WEIGHT = 4


def prepare_cases(
    sites: Sequence[TrainingSite],
    talk: Sequence[SmallTalk],
    rows: Path,
    folder: Path,
    status: StatusCallback,
) -> list[WriterSite]:
    """Mines each site's rows and the judge's, or reuses the last run's unchanged ones."""
    english = [site for site in sites if site.lang == "en"]
    judged = {each.name: each for each in prepare_judge_cases(english, talk, folder, status)}
    prepared = []
    for number, site in enumerate(sites, 1):
        status(f"Searching site {number} of {len(sites)}, {site.name}")
        own, more = rows / f"{site.name}.txt", rows / ANSWERS / f"{site.name}.txt"
        cases = _mined(site, own, folder / CASES) if own.exists() else []
        answers = read_answers(more) if more.exists() else {}
        extra = from_judged(judged[site.name], answers) if site.name in judged else []
        prepared.append(WriterSite(name=site.name, lang=site.lang, cases=cases, judged=extra))
    return prepared


def _mined(site: TrainingSite, file: Path, cache: Path) -> list[WriterCase]:
    digest = hashlib.sha256(site.hash.encode() + file.read_bytes()).hexdigest()[:12]
    if not (path := cache / f"{site.name}.{digest}.json").exists():
        mined = mine(site, read_rows(file), cache / "packages")
        (partial := path.with_suffix(".partial")).write_text(mined.model_dump_json(), "utf-8")
        partial.replace(path)
    return WriterSite.model_validate_json(path.read_bytes()).cases


def train(
    base: WriterProfile,
    sites: Sequence[WriterSite],
    folder: Path,
    seed: int,
    status: StatusCallback,
) -> str:
    """Writes the adapter with its card, and says how well it picks a section."""
    from tabside.tuning.language_model import LanguageModelTrainer

    random, planted = Random(seed), read_planted(ROWS)

    def examples_of(some: Sequence[WriterSite], passes: int) -> list[PromptAndOutput]:
        cases = [(case, s.lang) for s in some for case in s.cases * passes + s.judged]
        for site in (each for each in some if each.lang == "en"):
            cases += [(case, "en") for case in two_part_cases(site.cases + site.judged, random)]
        return [e for case, lang in cases for e in examples(case, planted.get(lang, []), random)]

    taught, held_out = hold_out(sites)
    trainer = LanguageModelTrainer(fetch(base, status), _RANK, seed, status)
    trainer.train(examples_of(taught, _OWN_PASSES), _LEARNING_RATE, _FIRST_TOKEN_WEIGHT)
    trainer.save(folder)

    tests = [example for example in examples_of(held_out, 1) if example[0].startswith("[1]")]
    firsts = trainer.first_tokens([prompt for prompt, _ in tests])
    accuracy = _accuracy_line([output for _, output in tests], firsts)
    settings = f"LoRA of rank {_RANK} and scale {LORA_SCALE}, seed {seed}"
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
    base: WriterProfile,
    sites: Sequence[WriterSite],
    settings: str,
    accuracy: str,
) -> str:
    cases = [case for site in sites for case in site.cases + site.judged]
    answered = sum(bool(case.answer) for case in cases)
    return f"""---
base_model: {base.repository}
license: {(base.licence or "other").lower()}
tags: [lora, tabside]
---

# Tabside's writer, on {base.label}

It answers a question in one to three sentences from two or three sections of a site, or declines.
It also rewrites a follow-up so that it stands alone. `tabside tune writer` makes this folder.

- **Data:** {len(cases):,} questions, of which {answered:,} have a written answer. The others teach
  it to decline, or which section to pick. All are model-written and model-labelled.
- **Training:** {settings}.
- **Accuracy:** {accuracy}
- **Limits:** that figure does not judge the wording of its answers, which need a checker.
"""
