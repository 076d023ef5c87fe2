"""`tabside live`."""

import time
from typing import Annotated

import typer

from tabside.cli.console import err, out, printable
from tabside.cli.desk import on_site, print_table
from tabside.cli.progress import TerminalWatcher
from tabside.errors import TabsideError
from tabside.evals.cases import Case
from tabside.evals.options import BrowserOptions
from tabside.evals.run import needing_playwright, plan
from tabside.owner import activation
from tabside.owner.activation import AUDIENCES, Role, Run
from tabside.owner.desk import Desk
from tabside.owner.widget_check import check_pages

live = typer.Typer(help="Test and activate written answers.")

ForRole = Annotated[Role, typer.Option(help="Which of the site's models.")]


@live.command()
@on_site
def status(desk: Desk) -> None:
    """Show which models may write answers."""
    rows = []
    for each in activation.standings(desk):
        off = f"off, because {each.activation.withdrawn}" if each.activation else "not tested"
        if each.model:
            rows.append((each.role, AUDIENCES[each.role], each.model, "live" if each.live else off))
    print_table(("Role", "For", "Model", "Status"), rows)


@live.command("test")
@on_site
def try_out(
    desk: Desk,
    questions: list[str],
    role: ForRole = "writer",
    cpu: Annotated[bool, typer.Option("--cpu", help="Run the model on the CPU.")] = False,
    activate: Annotated[bool, typer.Option("--activate", help="Go live if it passes.")] = False,
    keep: Annotated[bool, typer.Option(help="Stay live through syncs and card edits.")] = True,
) -> None:
    """Put questions to a model in a real browser."""
    if role == "browser_writer":
        raise TabsideError("An automated browser has no built-in model. Test it in the admin")
    store, site, ticket = desk.store, desk.site, activation.issue_ticket(desk, role)
    setup = plan(
        store,
        site,
        search=False,
        tier="cloud" if role == "cloud" else "device",
        browser=True,
        writer=getattr(site.settings, role, None),
        cpu=cpu or role == "cpu_writer",
    )
    with needing_playwright():
        from tabside.evals.visit import visit
    runs, watcher = [], TerminalWatcher()
    options = BrowserOptions(None, None, 900, lambda line: err.print(printable(line)))
    with watcher.shown(), visit(store, site, setup, options, watcher.status) as visitor:
        for question in filter(str.strip, questions):
            started = time.perf_counter()
            reply = visitor.ask(
                Case.model_validate({"question": question[:2000], "line": 0, "kind": "unlabelled"})
            )
            out.print(printable(question), style="bold")
            for step in reply.get("trace") or ():
                out.print(
                    printable(f"  {step['pass']}: {step['text']} ({step.get('fault', 'ok')})")
                )
            took = time.perf_counter() - started
            out.print(printable(f"  {reply['tier']}, in {took:.1f} s: {reply['text']}"))
            runs.append(Run(question=question[:2000], tier=reply["tier"]))
    if activate:
        activation.activate(desk, role, ticket, runs, keep)
        out.print("Written answers are live.", style="bold")
        _print_checks(desk, None)


@live.command()
@on_site
def withdraw(desk: Desk, role: ForRole = "writer") -> None:
    """Go back to quotes."""
    desk.store.activations.put(desk.site, role, None)


@live.command()
@on_site
def check(
    desk: Desk,
    server: Annotated[str | None, typer.Option(metavar="URL", help="Its public address.")] = None,
) -> None:
    """Check that the site's public pages load the widget."""
    if not _print_checks(desk, server and server.rstrip("/")):
        raise TabsideError("Not every page was seen to load the widget")


def _print_checks(desk: Desk, server: str | None) -> bool:
    checks = check_pages(desk, server)
    for each in checks:
        out.print(printable(f"{each.url}: {each.problem or 'It loads the widget.'}"))
    if not checks:
        out.print("The site has no public address to check. Add one to its origins.")
    return bool(checks) and not any(each.problem for each in checks)
