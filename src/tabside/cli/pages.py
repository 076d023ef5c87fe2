"""`tabside pages` and `tabside forms`."""

from pathlib import Path
from typing import Annotated

import typer

from tabside.cli.console import out, plural, printable
from tabside.cli.desk import finish, on_site, print_table, read_file
from tabside.errors import TabsideError
from tabside.owner import changes
from tabside.owner.desk import Desk
from tabside.store.forms import FoundForm
from tabside.store.pages import PageEntry

pages = typer.Typer(help="Inspect, withdraw and upload pages.")
forms = typer.Typer(help="Choose the forms that the assistant may fill in.")

PageName = Annotated[str, typer.Argument(help="Its number, path or URL.")]


@pages.command("list")
@on_site
def list_pages(desk: Desk, text: Annotated[str, typer.Argument()] = "") -> None:
    """Show the pages, or those whose title or path holds a text."""
    rows = [
        (page.version.id, "published" if page.published else "withdrawn", page.lang, page.path)
        for page in desk.store.pages.find(desk.site, text)
    ]
    print_table(("Page", "Status", "Language", "Path"), rows)


@pages.command()
@on_site
def show(desk: Desk, page: PageName) -> None:
    """Print a page's passages."""
    version = _page(desk, page).version
    for passage, _ in desk.store.passages.of_page(desk.assistant.corpus(desk.site).index, version):
        out.print(printable(passage.context), style="bold")
        out.print(printable(passage.text) + "\n")


@pages.command()
@on_site
def withdraw(desk: Desk, page: PageName) -> None:
    """Keep a page out of every reply."""
    finish(desk, "Withdrawn.", changes.set_published(desk, _page(desk, page), False))


@pages.command()
@on_site
def publish(desk: Desk, page: PageName) -> None:
    """Bring a withdrawn page back."""
    finish(desk, "Published.", changes.set_published(desk, _page(desk, page), True))


@pages.command()
@on_site
def upload(desk: Desk, files: list[Path]) -> None:
    """Keep files in the store, and index them."""
    notices = changes.upload(desk, [(file.name, read_file(file)) for file in files])
    finish(desk, f"Uploaded {plural(len(files), 'file')}.", notices)


@pages.command()
@on_site
def remove(desk: Desk, page: PageName) -> None:
    """Delete an uploaded file."""
    finish(desk, "Deleted.", changes.remove_upload(desk, _page(desk, page)))


def _page(desk: Desk, name: str) -> PageEntry:
    found = [
        p for p in desk.store.pages.find(desk.site) if name in (str(p.version.id), p.path, p.url)
    ]
    if len(found) != 1:
        problem = "Several pages are" if found else "No page is"
        raise TabsideError(f"{problem} named {name!r}. Take its number from: tabside pages list")
    return found[0]


@forms.command("list")
@on_site
def list_forms(desk: Desk) -> None:
    """Show the forms that the last sync found."""
    rows = [
        (
            f.key,
            "yes" if f.id else "no",
            f.url,
            f.purpose,
            ", ".join(e.label for e in f.form.fields),
        )
        for f in desk.store.forms.found(desk.site)
    ]
    print_table(("Form", "Authorised", "Page", "Purpose", "Fields"), rows)


@forms.command()
@on_site
def authorise(
    desk: Desk, form: str, purpose: Annotated[str, typer.Option(help="What it is for.")] = ""
) -> None:
    """Let the assistant offer a form."""
    found = _form(desk, form)
    finish(desk, "Authorised.", changes.authorise_form(desk, found, purpose or found.purpose))


@forms.command()
@on_site
def revoke(desk: Desk, form: str) -> None:
    """Stop offering a form."""
    finish(desk, "Revoked.", changes.revoke_form(desk, _form(desk, form)))


def _form(desk: Desk, key: str) -> FoundForm:
    if not (found := next((f for f in desk.store.forms.found(desk.site) if f.key == key), None)):
        raise TabsideError(f"There is no form {key!r}. Run: tabside forms list")
    return found
