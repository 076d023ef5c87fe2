"""`tabside forms`."""

from typing import Annotated

import typer

from tabside.answers.context import SiteContext
from tabside.answers.forms import authorise_form, revoke_form
from tabside.cli.common import finish_change, open_context, print_table
from tabside.cli.options import DEFAULT_DATA, Data, DatabaseUrl, SiteName
from tabside.errors import TabsideError
from tabside.store.forms import PageForm

forms = typer.Typer(help="Choose the forms that the assistant may fill in.")


@forms.command("list")
def list_forms(
    data: Data = DEFAULT_DATA, site: SiteName = "default", database: DatabaseUrl = None
) -> None:
    """Show the forms that the last sync found."""
    context = open_context(data, database, site)
    rows = [
        (
            f.key,
            "yes" if f.id else "no",
            f.url,
            f.purpose,
            ", ".join(e.label for e in f.form.fields),
        )
        for f in context.store.forms.found(context.site)
    ]
    print_table(("Form", "Authorised", "Page", "Purpose", "Fields"), rows)


@forms.command()
def authorise(
    form: str,
    purpose: Annotated[str, typer.Option(help="What it is for.")] = "",
    data: Data = DEFAULT_DATA,
    site: SiteName = "default",
    database: DatabaseUrl = None,
) -> None:
    """Let the assistant offer a form."""
    context = open_context(data, database, site)
    page_form = _form(context, form)
    finish_change(
        context, "Authorised.", authorise_form(context, page_form, purpose or page_form.purpose)
    )


@forms.command()
def revoke(
    form: str, data: Data = DEFAULT_DATA, site: SiteName = "default", database: DatabaseUrl = None
) -> None:
    """Stop offering a form."""
    context = open_context(data, database, site)
    finish_change(context, "Revoked.", revoke_form(context, _form(context, form)))


def _form(context: SiteContext, key: str) -> PageForm:
    if not (
        page_form := next(
            (f for f in context.store.forms.found(context.site) if f.key == key), None
        )
    ):
        raise TabsideError(f"There is no form {key!r}. Run: tabside forms list")
    return page_form
