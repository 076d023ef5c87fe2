"""`tabside eval`."""

import json
import os
from pathlib import Path
from typing import Annotated, Any

import typer
from rich import box
from rich.table import Column, Table
from rich.text import Text

from tabside.admin.sources import plan_source
from tabside.cli import options
from tabside.cli.ask import open_indexed_site
from tabside.cli.console import err, out, plural, printable
from tabside.cli.progress import TerminalProgress
from tabside.content.sources.read import locate
from tabside.errors import TabsideError
from tabside.evals import cases as questions_file
from tabside.evals.cases import AnyCase, QuestionCase
from tabside.evals.commands.cases import is_commands_file, read_commands
from tabside.evals.commands.run import plan_commands, run_commands
from tabside.evals.commands.summary import CommandSummary
from tabside.evals.options import BrowserOptions
from tabside.evals.report import write_report
from tabside.evals.results import Results, Tier
from tabside.evals.run import plan, run
from tabside.evals.summary import QuestionSummary, Summary
from tabside.index.build import Indexer
from tabside.store.sites import Site
from tabside.store.store import Store


def _option(panel: str, help: str, metavar: str | None = None, *names: str, **limits: Any) -> Any:
    return typer.Option(*names, help=help, metavar=metavar, rich_help_panel=panel, **limits)


_MEASURE, _OUTPUT, _BROWSER = "What to measure", "Output", "Browser"


def evaluate(
    questions: Annotated[
        Path, typer.Argument(help="A JSONL or CSV file of questions, or one of commands.")
    ],
    data: options.Data = options.DEFAULT_DATA,
    site: options.SiteName = "default",
    database: options.DatabaseUrl = None,
    source: Annotated[
        str | None, typer.Option(metavar="FOLDER_OR_URL", help="Index this first.")
    ] = None,
    embedding: options.Embedding = None,
    search: Annotated[
        bool, _option(_MEASURE, "Score search, not answers.", None, "--search")
    ] = False,
    tier: Annotated[Tier, _option(_MEASURE, "Who answers.")] = "quote",
    writer: Annotated[str | None, _option(_MEASURE, "Try another model.", "PROFILE")] = None,
    cpu: Annotated[bool, _option(_MEASURE, "Run the model on the CPU.", None, "--cpu")] = False,
    limit: Annotated[int | None, _option(_MEASURE, "Ask a fixed sample.", "N", min=1)] = None,
    shard: Annotated[str | None, _option(_MEASURE, "Ask part I of N.", "I/N")] = None,
    report: Annotated[Path | None, _option(_OUTPUT, "Write the failures.", "FILE.html")] = None,
    results: Annotated[
        Path | None, _option(_OUTPUT, "Keep each reply, and resume from them.", "FILE.jsonl")
    ] = None,
    as_json: Annotated[
        bool, _option(_OUTPUT, "Print the figures as JSON.", None, "--json")
    ] = False,
    fail_under: Annotated[
        float | None, _option(_OUTPUT, "Exit 1 if fewer are correct.", "PERCENT", min=0, max=100)
    ] = None,
    browser: Annotated[
        bool, _option(_BROWSER, "Get quotes through the widget too.", None, "--browser")
    ] = False,
    chromium: Annotated[Path | None, _option(_BROWSER, "The browser to run.", "PATH")] = None,
    profile: Annotated[Path | None, _option(_BROWSER, "Keep its downloads here.", "DIR")] = None,
    timeout: Annotated[
        float, _option(_BROWSER, "The wait for the model or a reply.", "SECONDS", min=1, max=86400)
    ] = 300,
) -> None:
    """Score the site's replies to a file of questions, or the assistant on one of commands."""
    if search and (browser or tier != "quote"):
        raise TabsideError("--search scores the server's search, without --browser or --tier")
    _check_outputs(questions, [file for file in (report, results) if file])
    has_commands = is_commands_file(questions)
    if has_commands and (search or source):
        raise TabsideError(f"--search and --source are for questions, and {questions} has commands")
    if has_commands and tier == "quote":
        tier = "device"
    if tier != "device" and (writer or cpu):
        raise TabsideError(f"{'--writer' if writer else '--cpu'} needs --tier device")
    browser_options = BrowserOptions(
        chromium, profile, timeout, lambda line: err.print(printable(line))
    )
    progress = TerminalProgress()

    def score_commands() -> Summary[Any]:
        commands = _select_cases(read_commands(questions), limit, shard)
        if fail_under is not None and all(command.expect is None for command in commands):
            raise TabsideError('--fail-under needs commands with an "expect"')
        store = Store(data, database)
        replies = Results(
            plan_commands(store, store.sites.ensure(site), commands, tier, writer, cpu), results
        )
        run_commands(store, commands, replies, browser_options, progress.status)
        return CommandSummary.of(commands, replies)

    def score_questions() -> Summary[Any]:
        cases = _select_cases(_questions(questions, search), limit, shard)
        if fail_under is not None and all(case.kind == "unlabelled" for case in cases):
            raise TabsideError("--fail-under needs questions with answers, pages or a kind")
        if source is None:
            store, stored_site = open_indexed_site(data, database, site, embedding)
        else:
            store, stored_site = _index(
                locate(source), Store(data, database), site, embedding, progress
            )
        setup = plan(
            store, stored_site, search=search, tier=tier, browser=browser, writer=writer, cpu=cpu
        )
        replies = Results(setup, results)
        run(store, stored_site, cases, replies, browser_options, progress.status)
        return QuestionSummary.of(cases, replies)

    with progress.shown():
        summary = score_commands() if has_commands else score_questions()
    if as_json:
        typer.echo(json.dumps(summary.as_json(), indent=2))
    else:
        _print_table(summary)
    if report:
        write_report(summary, questions, report)
    percent = round(100 * (summary.overall["correct"] or 0), 9)
    if fail_under is not None and percent < fail_under:
        raise TabsideError(
            f"{percent:.4g}% of the rows are correct, which is under {fail_under:g}%"
        )


def _check_outputs(questions: Path, files: list[Path]) -> None:
    """Checks the output paths first, since the run may take an hour."""
    if len({file.resolve() for file in (questions, *files)}) <= len(files):
        raise TabsideError("The questions, --report and --results must be different files")
    for file in files:
        if file.is_dir() or not file.parent.is_dir():
            reason = "it is a folder" if file.is_dir() else "its folder does not exist"
            raise TabsideError(f"Cannot write {file}: {reason}")
        if not file.exists() and not os.access(file.parent, os.W_OK):
            raise TabsideError(f"Cannot write {file}: its folder is read-only")


def _questions(questions: Path, search: bool) -> list[QuestionCase]:
    cases = questions_file.read_cases(questions)
    if search:
        cases = [c for c in cases if c.kind == "answerable" and (c.answers or c.pages)]
        if not cases:
            raise TabsideError("--search needs answerable questions with answers or pages")
    return cases


def _select_cases(cases: list[AnyCase], limit: int | None, shard: str | None) -> list[AnyCase]:
    if limit:
        cases = questions_file.sample(cases, limit)
    chosen = cases if shard is None else questions_file.shard(cases, shard)
    if not chosen:
        raise TabsideError(f"Shard {shard} of {plural(len(cases), 'question')} is empty")
    return chosen


def _index(
    location: str, store: Store, name: str, embedding: str | None, progress: TerminalProgress
) -> tuple[Store, Site]:
    site = store.sites.ensure(name)
    source = plan_source(store, site, location, {}, None)
    if failed := Indexer(store, site, embedding, progress).run([source]).failed:
        err.print(f"{plural(len(failed), 'page')} could not be read; `tabside index` says why.")
    return store, site


def _print_table(summary: Summary[Any]) -> None:
    (first, *headings), sections = summary.table()
    columns = (Column(heading, justify="right") for heading in headings)
    table = Table(
        Column(first, overflow="fold"), *columns, box=box.HORIZONTALS, padding=(0, 0, 0, 1)
    )
    for section in sections:
        for cells in section:
            table.add_row(*(Text(printable(cell)) for cell in cells))
        table.add_section()
    out.print(printable(summary.description), style="bold")
    out.print(table)
