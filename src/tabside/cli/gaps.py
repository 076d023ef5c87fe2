"""`tabside gaps`."""

import sys

import typer

from tabside.answers.gaps import dismiss, export_gaps, group_gaps
from tabside.cli.common import open_context, print_table
from tabside.cli.options import DEFAULT_DATA, Data, DatabaseUrl, SiteName
from tabside.errors import TabsideError

gaps = typer.Typer(help="See the questions that went unanswered.")


@gaps.command("list")
def list_gaps(
    data: Data = DEFAULT_DATA, site: SiteName = "default", database: DatabaseUrl = None
) -> None:
    """Show them grouped by meaning, the most asked first."""
    context = open_context(data, database, site)
    rows = [
        (group.gaps[0].id, group.times, group.day, "\n".join(gap.question for gap in group.gaps))
        for group in group_gaps(context)
    ]
    print_table(("Gap", "Times", "Last asked", "Questions"), rows)


@gaps.command("export")
def print_gaps(
    data: Data = DEFAULT_DATA, site: SiteName = "default", database: DatabaseUrl = None
) -> None:
    """Print them as CSV."""
    context = open_context(data, database, site)
    sys.stdout.buffer.write(export_gaps(group_gaps(context)))


@gaps.command("dismiss")
def dismiss_gap(
    gap: int, data: Data = DEFAULT_DATA, site: SiteName = "default", database: DatabaseUrl = None
) -> None:
    """Delete a group, by its number."""
    context = open_context(data, database, site)
    if not dismiss(context, gap):
        raise TabsideError(f"There is no gap {gap}")
