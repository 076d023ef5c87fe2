"""Gives the commands that have no result yet."""

import time
from collections.abc import Callable, Sequence

from tabside.errors import TabsideError
from tabside.evals.commands.cases import CommandCase
from tabside.evals.options import BrowserOptions
from tabside.evals.results import Result, Results, Setup, Tier
from tabside.evals.run import choose_writer, requiring_playwright
from tabside.models import catalogue
from tabside.settings import ANSWER_WRITER, NO_WRITER, for_actions
from tabside.store.sites import Site
from tabside.store.store import Store
from tabside.studio.page import require_studio
from tabside.studio.tools import STUDIO


def _tuned_model(site: Site, commands: Sequence[CommandCase], writer: str | None) -> str | None:
    """The one that is named, or else the one that Studio would use for these commands."""
    if (name := writer or site.settings.model_for("tuned")) == NO_WRITER:
        return None
    if not isinstance(profile := catalogue.find(name), catalogue.TunedProfile):
        return None
    in_studio = all(command.scene is not None for command in commands)
    if not writer:
        return name if in_studio and profile.vocabulary == STUDIO.manifest()["hash"] else None
    if not in_studio:
        raise TabsideError(f'{writer} knows only its own tools, and a command has "tools"')
    require_studio(profile)
    return profile.name


def plan_commands(
    store: Store,
    site: Site,
    commands: Sequence[CommandCase],
    tier: Tier,
    writer: str | None,
    cpu: bool,
) -> Setup:
    tuned = _tuned_model(site, commands, writer) if tier == "device" else None
    if tier == "device" and not writer and not cpu:
        writer = for_actions(site.settings.writer)
    if writer == ANSWER_WRITER:
        raise TabsideError(f"{writer} only answers questions. Name another with --writer PROFILE")
    return Setup(
        route="command",
        tier=tier,
        browser=True,
        writer=tuned or choose_writer(store, site, tier, writer, cpu),
        cpu=cpu,
        site=site.name,
        embedding="",
        settings={},
        content="",
    )


def run_commands(
    store: Store,
    commands: Sequence[CommandCase],
    results: Results,
    options: BrowserOptions,
    status: Callable[[str], None],
) -> None:
    waiting = [each for each in commands if each.key not in results.by_key]
    if not waiting:
        return
    with requiring_playwright():
        from tabside.evals.commands.driver import open_command_driver
    command = waiting[0]
    try:
        with open_command_driver(store, results.setup, options, status) as driver:
            for number, command in enumerate(waiting, 1):
                status(f"Giving command {number:,} of {len(waiting):,}")
                started = time.perf_counter()
                result = Result(
                    key=command.key,
                    id=command.id,
                    question=command.say,
                    reply=driver.give(command),
                    seconds=round(time.perf_counter() - started, 4),
                    adapter=driver.adapter,
                    setup=results.setup,
                )
                results.add(result)
    except TabsideError as error:
        raise TabsideError(f"Stopped at the command on line {command.line}. {error}") from None
