"""`tabside tune`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tabside.bundle import STATIC
from tabside.cli.console import err, out, plural, printable
from tabside.cli.progress import TerminalProgress
from tabside.cli.tools import load_vocabulary
from tabside.errors import TabsideError
from tabside.models import catalogue
from tabside.models.adapters import ADAPTER_CARD, require_trainable
from tabside.models.profiles import TAUGHT
from tabside.settings import ANSWER_WRITER
from tabside.tuning.actions.recipe import Recipe

if TYPE_CHECKING:
    from tabside.tuning.writer.mining import WriterSite

_STUDIO_RECIPE = Path(__file__).parents[1] / "studio" / "recipe"
_DEFAULT_CASES, _STUDIO_CASES = 20_000, 500_000
_DEFAULT_BASE = "smollm2-135m"
_CASES_SHOWN = 12
_JUDGES, _VERIFIER = ("judge-en", "judge-multi"), "verifier-en"


def tune(
    source: Annotated[
        str,
        typer.Argument(
            help="The tools: a Python file, an MCP listing in JSON, or studio. "
            "Or a model of Answers: judge-en, judge-multi, writer or verifier-en."
        ),
    ],
    folder: Annotated[Path, typer.Option("--out", metavar="DIR", help="Where the adapter goes.")],
    phrasings: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE.toml", help="Ways to ask for each tool. May be repeated."),
    ] = None,
    app: Annotated[
        Path | None, typer.Option(metavar="FILE.js", help="A module that exports open(state).")
    ] = None,
    states: Annotated[
        Path | None, typer.Option(metavar="FILE.py", help="A file that defines state(random).")
    ] = None,
    reports: Annotated[
        Path | None, typer.Option(metavar="FILE.jsonl", help="Failed commands, with right calls.")
    ] = None,
    cases: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help=f"How many; {_DEFAULT_CASES:,} by default."),
    ] = None,
    base: Annotated[
        str | None, typer.Option(metavar="PROFILE", help=f"The model; {_DEFAULT_BASE} by default.")
    ] = None,
    seed: int = 0,
    check: Annotated[
        bool, typer.Option("--check", help="Make and run the cases, show a few, and stop.")
    ] = False,
    chromium: Annotated[Path | None, typer.Option(metavar="PATH", help="The browser.")] = None,
) -> None:
    """Teach a small model an app's tools, or teach a model of Answers."""
    _require(*(() if check else ("torch", "peft")))
    recipes = dict.fromkeys(_JUDGES, _tune_judge) | {
        "writer": _tune_writer,
        _VERIFIER: _tune_verifier,
    }
    if source in recipes:
        if phrasings or app or states or reports or cases or base or chromium:
            raise TabsideError(
                f"{source} learns from its own rows, and takes only --seed and --check"
            )
        recipes[source](source, folder, seed, check)
        return
    _require("lark", "playwright")
    from tabside.tuning.actions.cases import TrainingCases
    from tabside.tuning.actions.run import CASES, prepare_cases, train

    phrasings = phrasings or []
    if source == "studio":
        phrasings = sorted(_STUDIO_RECIPE.glob("*.toml")) + phrasings
        app, states = app or STATIC / "tune/studio.js", states or _STUDIO_RECIPE / "states.py"
        cases = cases or _STUDIO_CASES
    if not phrasings or not app:
        raise TabsideError(f"Tuning needs {'--app FILE.js' if phrasings else '--phrasings FILE'}")
    recipe = Recipe(
        load_vocabulary(source), phrasings, app, states, reports, cases or _DEFAULT_CASES, seed
    )
    profile, progress = require_trainable(catalogue.find(base or _DEFAULT_BASE)), TerminalProgress()
    with _writing_to(folder, CASES):
        if prepared := None if check else TrainingCases.load(folder / CASES, recipe):
            out.print(printable(f"Using the cases kept in {folder}. --check makes them again."))
        else:
            with progress.shown():
                prepared = prepare_cases(recipe, profile, folder, chromium, progress.status)
        for warning in prepared.warnings:
            err.print(printable(warning), style="yellow")
        ran, lines = plural(len(prepared.taught), "case"), plural(prepared.phrasings, "phrasing")
        out.print(f"{ran} from {lines} ran as meant, and {prepared.dropped:,} more were dropped.")
        if check:
            for prompt, output in prepared.taught[:_CASES_SHOWN]:
                typer.echo(f"\n{prompt}\n{output}")
            return
        with progress.shown():
            out.print(train(recipe, profile, prepared, folder, progress.status))
    command = "studio" if source == "studio" else "serve"
    out.print(printable(f"Wrote {folder}. To serve it: tabside {command} --tuned {folder}"))


def _tune_judge(name: str, folder: Path, seed: int, check: bool) -> None:
    from tabside.tuning.judge.rows import ROWS, read_sites, read_talk
    from tabside.tuning.judge.run import CASES, prepare_cases, train

    profile, progress = catalogue.judge(name), TerminalProgress()
    sites, talk = read_sites(ROWS), read_talk(ROWS)
    with _writing_to(folder, CASES), progress.shown():
        prepared = prepare_cases(sites, talk, folder, progress.status)
        out.print(f"Made {plural(sum(len(site.cases) for site in prepared), 'case')}.")
        if not check:
            out.print(train(profile, prepared, talk, folder, seed, progress.status))
            _say_where(folder, profile.adapter)


def _tune_writer(name: str, folder: Path, seed: int, check: bool) -> None:
    from tabside.tuning.writer.run import train

    profile = catalogue.writer(catalogue.ANSWER_WRITER_BASE)
    with _writer_cases(folder) as (sites, status):
        if not check:
            out.print(train(profile, sites, folder, seed, status))
            _say_where(folder, TAUGHT / ANSWER_WRITER)


def _tune_verifier(name: str, folder: Path, seed: int, check: bool) -> None:
    from tabside.tuning.verifier.rows import ROWS, read_topics
    from tabside.tuning.verifier.run import train

    profile, topics = catalogue.verifier(name), read_topics(ROWS)
    with _writer_cases(folder) as (sites, status):
        if not check:
            out.print(train(profile, topics, sites, folder, seed, status))
            _say_where(folder, profile.adapter)


@contextmanager
def _writer_cases(folder: Path) -> Iterator[tuple[list["WriterSite"], Callable[[str], None]]]:
    from tabside.tuning.judge import rows as judge_rows
    from tabside.tuning.judge.run import CASES
    from tabside.tuning.writer.rows import ROWS
    from tabside.tuning.writer.run import prepare_cases

    sites, talk = judge_rows.read_sites(judge_rows.ROWS), judge_rows.read_talk(judge_rows.ROWS)
    progress = TerminalProgress()
    with _writing_to(folder, CASES), progress.shown():
        prepared = prepare_cases(sites, talk, ROWS, folder, progress.status)
        out.print(f"Made {plural(sum(len(s.cases + s.judged) for s in prepared), 'case')}.")
        yield prepared, progress.status


def _say_where(folder: Path, shipped: Path) -> None:
    out.print(printable(f"Wrote {folder}. To use it, copy its files to {shipped}"))


def _require(*packages: str) -> None:
    for package in packages:
        if not find_spec(package):
            raise TabsideError(
                f"Tuning needs {package}. In Tabside's folder, run: pip install '.[tune]'"
            )


@contextmanager
def _writing_to(folder: Path, cases: str) -> Iterator[None]:
    """The folder must be new, empty, or from an earlier run."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        existing = {path.name for path in folder.iterdir()}
        if existing and not existing & {cases, ADAPTER_CARD}:
            raise TabsideError(f"{folder} has other files in it. Name a new or empty folder")
        yield
    except OSError as error:
        raise TabsideError(f"{error.filename or folder}: {error.strerror or error}") from None
