"""From a recipe to an adapter's folder."""

from collections.abc import Callable
from pathlib import Path

from tabside.models.adapters import ADAPTER_CARD, LORA_SCALE, AdapterBinding
from tabside.models.download import fetch
from tabside.models.profiles import WriterProfile
from tabside.tuning.actions.card import accuracy_line, model_card
from tabside.tuning.actions.cases import TrainingCases, make_cases
from tabside.tuning.actions.recipe import Recipe

CASES = "cases.json.gz"
_RANK, _LEARNING_RATE = 16, 1.5e-3
StatusCallback = Callable[[str], None]


def prepare_cases(
    recipe: Recipe, base: WriterProfile, folder: Path, chromium: Path | None, status: StatusCallback
) -> TrainingCases:
    cases = make_cases(recipe, fetch(base, status)["tokenizer.json"], chromium, status)
    cases.save(folder / CASES)
    return cases


def train(
    recipe: Recipe, base: WriterProfile, cases: TrainingCases, folder: Path, status: StatusCallback
) -> str:
    """Writes the adapter, and says how accurate it is."""
    from tabside.tuning.language_model import LanguageModelTrainer

    trainer = LanguageModelTrainer(fetch(base, status), _RANK, recipe.seed, status)
    tests = cases.held_out
    before = trainer.accuracy(tests, cases.taught) if tests else None
    trainer.train(cases.taught, _LEARNING_RATE)
    accuracy = accuracy_line(cases, before, trainer.accuracy(tests) if tests else None)
    trainer.save(folder)
    binding = AdapterBinding(
        base=base.name, vocabulary=recipe.vocabulary.manifest()["hash"], scale=LORA_SCALE
    )
    (folder / ADAPTER_CARD).write_text(binding.model_dump_json(indent=2) + "\n", "utf-8")
    (folder / "README.md").write_text(model_card(recipe, base, cases, accuracy), "utf-8")
    return accuracy
