"""`tabside live`."""

import time
from typing import Annotated

import typer

from tabside.admin.widget_check import check_pages
from tabside.answers import activation
from tabside.answers.activation import AUDIENCES, TestRun
from tabside.answers.context import SiteContext
from tabside.cli.common import open_context, print_table
from tabside.cli.console import err, out, printable
from tabside.cli.options import DEFAULT_DATA, Data, DatabaseUrl, SiteName
from tabside.cli.progress import TerminalProgress
from tabside.errors import TabsideError
from tabside.evals.cases import QuestionCase
from tabside.evals.options import BrowserOptions
from tabside.evals.run import plan, requiring_playwright
from tabside.settings import MAX_QUESTION_LENGTH, AnswerRole

live = typer.Typer(help="Test and activate written answers.")

RoleOption = Annotated[AnswerRole, typer.Option(help="Which of the site's models.")]


@live.command()
def status(
    data: Data = DEFAULT_DATA, site: SiteName = "default", database: DatabaseUrl = None
) -> None:
    """Show which models may write answers."""
    context = open_context(data, database, site)
    rows = []
    for each in activation.activation_statuses(context):
        off = f"off, because {each.activation.withdrawn}" if each.activation else "not tested"
        if each.model:
            rows.append((each.role, AUDIENCES[each.role], each.model, "live" if each.live else off))
    print_table(("Role", "For", "Model", "Status"), rows)


@live.command("test")
def try_out(
    questions: list[str],
    role: RoleOption = "writer",
    cpu: Annotated[bool, typer.Option("--cpu", help="Run the model on the CPU.")] = False,
    activate: Annotated[bool, typer.Option("--activate", help="Go live if it passes.")] = False,
    keep: Annotated[bool, typer.Option(help="Stay live through syncs and card edits.")] = True,
    data: Data = DEFAULT_DATA,
    site: SiteName = "default",
    database: DatabaseUrl = None,
) -> None:
    """Put questions to a model in a real browser."""
    context = open_context(data, database, site)
    if role == "browser_writer":
        raise TabsideError("An automated browser has no built-in model. Test it in the admin")
    store, stored_site, ticket = context.store, context.site, activation.issue_ticket(context, role)
    setup = plan(
        store,
        stored_site,
        search=False,
        tier="cloud" if role == "cloud" else "device",
        browser=True,
        writer=getattr(stored_site.settings, role, None),
        cpu=cpu or role == "cpu_writer",
    )
    with requiring_playwright():
        from tabside.evals.browser_setup import open_widget
    runs, progress = [], TerminalProgress()
    options = BrowserOptions(None, None, 900, lambda line: err.print(printable(line)))
    with (
        progress.shown(),
        open_widget(store, stored_site, setup, options, progress.status) as driver,
    ):
        for question in filter(str.strip, questions):
            started = time.perf_counter()
            reply = driver.ask(
                QuestionCase.model_validate(
                    {"question": question[:MAX_QUESTION_LENGTH], "line": 0, "kind": "unlabelled"}
                )
            )
            out.print(printable(question), style="bold")
            for step in reply.get("trace") or ():
                out.print(
                    printable(f"  {step['pass']}: {step['text']} ({step.get('fault', 'ok')})")
                )
            took = time.perf_counter() - started
            out.print(printable(f"  {reply['tier']}, in {took:.1f} s: {reply['text']}"))
            runs.append(TestRun(question=question[:MAX_QUESTION_LENGTH], tier=reply["tier"]))
    if activate:
        activation.activate(context, role, ticket, runs, keep)
        out.print("Written answers are live.", style="bold")
        _print_checks(context, None)


@live.command()
def withdraw(
    role: RoleOption = "writer",
    data: Data = DEFAULT_DATA,
    site: SiteName = "default",
    database: DatabaseUrl = None,
) -> None:
    """Go back to quotes."""
    context = open_context(data, database, site)
    context.store.activations.put(context.site, role, None)


@live.command()
def check(
    server: Annotated[str | None, typer.Option(metavar="URL", help="Its public address.")] = None,
    data: Data = DEFAULT_DATA,
    site: SiteName = "default",
    database: DatabaseUrl = None,
) -> None:
    """Check that the site's public pages load the widget."""
    context = open_context(data, database, site)
    if not _print_checks(context, server and server.rstrip("/")):
        raise TabsideError("Not every page was seen to load the widget")


def _print_checks(context: SiteContext, server: str | None) -> bool:
    checks = check_pages(context, server)
    for each in checks:
        out.print(printable(f"{each.url}: {each.problem or 'It loads the widget.'}"))
    if not checks:
        out.print("The site has no public address to check. Add one to its origins.")
    return bool(checks) and not any(each.problem for each in checks)
