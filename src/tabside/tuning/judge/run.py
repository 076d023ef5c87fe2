"""From the rows to a judge's folder."""

from collections.abc import Callable, Sequence
from pathlib import Path

from tabside.models.adapters import ADAPTER_CARD, ADAPTER_WEIGHTS
from tabside.models.download import fetch
from tabside.models.profiles import JudgeProfile
from tabside.tuning.hold_out import hold_out
from tabside.tuning.judge.card import accuracy_line, model_card
from tabside.tuning.judge.cases import SiteCases, SmallTalk
from tabside.tuning.judge.mining import mine
from tabside.tuning.judge.rows import TrainingSite

CASES = "cases"
StatusCallback = Callable[[str], None]


def prepare_cases(
    sites: Sequence[TrainingSite], talk: Sequence[SmallTalk], folder: Path, status: StatusCallback
) -> list[SiteCases]:
    """Mines each site's cases, or reuses the last run's if its rows have not changed."""
    paths = [folder / CASES / f"{site.name}.{site.hash}.json" for site in sites]
    (folder / CASES).mkdir(exist_ok=True)
    for number, (site, path) in enumerate(zip(sites, paths, strict=True), 1):
        if not path.exists():
            status(f"Searching site {number} of {len(sites)}, {site.name}")
            mine(site, talk, folder / CASES / "packages").save(path)
    return [*map(SiteCases.load, paths)]


def train(
    profile: JudgeProfile,
    sites: Sequence[SiteCases],
    talk: Sequence[SmallTalk],
    folder: Path,
    seed: int,
    status: StatusCallback,
) -> str:
    """Writes the adapter with its calibration, and says how accurate it is."""
    from tabside.tuning.judge.calibration import calibrate
    from tabside.tuning.judge.sampling import cases_in_languages
    from tabside.tuning.judge.training import HYPERPARAMETERS, JudgeTrainer

    training_sites, held_out = hold_out(sites)
    training_cases, tests = (
        cases_in_languages(training_sites, profile.languages),
        cases_in_languages(held_out, profile.languages),
    )
    settings = HYPERPARAMETERS[profile.name]
    # Small talk in the judge's own languages is drawn twice as often.
    drawn = [*talk, *(each for each in talk if each.lang in profile.languages)]
    trainer = JudgeTrainer(fetch(profile, status), training_sites, drawn, settings, seed)
    trainer.train(training_cases, status)
    trainer.network.save(folder / ADAPTER_WEIGHTS)
    status("Calibrating on the sites that are kept aside")
    calibration, accuracy = calibrate(tests, trainer.scores, settings.shortlist)
    (folder / ADAPTER_CARD).write_text(calibration.model_dump_json(indent=2) + "\n", "utf-8")
    line = accuracy_line(tests, *accuracy)
    card = model_card(profile, training_cases, len(talk), f"{settings}, seed {seed}", line)
    (folder / "README.md").write_text(card, "utf-8")
    return line
