"""`tabside pages`."""

from pathlib import Path
from typing import Annotated

import typer

from tabside.admin.content import remove_upload, set_published, upload_files
from tabside.answers.context import SiteContext
from tabside.cli.common import finish_change, open_context, print_table, read_file
from tabside.cli.console import out, plural, printable
from tabside.cli.options import DEFAULT_DATA, Data, DatabaseUrl, SiteName
from tabside.errors import TabsideError
from tabside.store.pages import PageEntry

pages = typer.Typer(help="Inspect, withdraw and upload pages.")

PageName = Annotated[str, typer.Argument(help="Its number, path or URL.")]


@pages.command("list")
def list_pages(
    text: Annotated[str, typer.Argument()] = "",
    data: Data = DEFAULT_DATA,
    site: SiteName = "default",
    database: DatabaseUrl = None,
) -> None:
    """Show the pages, or those whose title or path holds a text."""
    context = open_context(data, database, site)
    rows = [
        (page.version.id, "published" if page.published else "withdrawn", page.lang, page.path)
        for page in context.store.pages.find(context.site, text)
    ]
    print_table(("Page", "Status", "Language", "Path"), rows)


@pages.command()
def show(
    page: PageName,
    data: Data = DEFAULT_DATA,
    site: SiteName = "default",
    database: DatabaseUrl = None,
) -> None:
    """Print a page's passages."""
    context = open_context(data, database, site)
    version = _page(context, page).version
    for passage, _ in context.store.passages.of_page(
        context.assistant.corpus(context.site).index, version
    ):
        out.print(printable(passage.context), style="bold")
        out.print(printable(passage.text) + "\n")


@pages.command()
def withdraw(
    page: PageName,
    data: Data = DEFAULT_DATA,
    site: SiteName = "default",
    database: DatabaseUrl = None,
) -> None:
    """Keep a page out of every reply."""
    context = open_context(data, database, site)
    finish_change(context, "Withdrawn.", set_published(context, _page(context, page), False))


@pages.command()
def publish(
    page: PageName,
    data: Data = DEFAULT_DATA,
    site: SiteName = "default",
    database: DatabaseUrl = None,
) -> None:
    """Bring a withdrawn page back."""
    context = open_context(data, database, site)
    finish_change(context, "Published.", set_published(context, _page(context, page), True))


@pages.command()
def upload(
    files: list[Path],
    data: Data = DEFAULT_DATA,
    site: SiteName = "default",
    database: DatabaseUrl = None,
) -> None:
    """Keep files in the store, and index them."""
    context = open_context(data, database, site)
    notices = upload_files(context, [(file.name, read_file(file)) for file in files])
    finish_change(context, f"Uploaded {plural(len(files), 'file')}.", notices)


@pages.command()
def remove(
    page: PageName,
    data: Data = DEFAULT_DATA,
    site: SiteName = "default",
    database: DatabaseUrl = None,
) -> None:
    """Delete an uploaded file."""
    context = open_context(data, database, site)
    finish_change(context, "Deleted.", remove_upload(context, _page(context, page)))


def _page(context: SiteContext, name: str) -> PageEntry:
    matches = [
        p
        for p in context.store.pages.find(context.site)
        if name in (str(p.version.id), p.path, p.url)
    ]
    if len(matches) != 1:
        problem = "Several pages are" if matches else "No page is"
        raise TabsideError(f"{problem} named {name!r}. Take its number from: tabside pages list")
    return matches[0]
