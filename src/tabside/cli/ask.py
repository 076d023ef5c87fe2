"""`tabside search` and `tabside ask`."""

from pathlib import Path
from typing import Annotated
from urllib.parse import unquote

import typer

from tabside.answers.messages import SearchReply, Source
from tabside.cli import options
from tabside.cli.console import out, printable
from tabside.errors import TabsideError
from tabside.models import catalogue
from tabside.site import Site
from tabside.store.sites import Site as StoredSite
from tabside.store.store import Store

Text = Annotated[str, typer.Argument(help="The question, in quotes.")]
Lang = Annotated[str | None, typer.Option(metavar="TAG", help="The language to search.")]
Prefix = Annotated[str, typer.Option(metavar="PATH", help="Use only the pages under this path.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print the HTTP API's reply.")]


def search(
    question: Text,
    data: options.Data = options.DEFAULT_DATA,
    site: options.SiteName = "default",
    embedding: options.Embedding = None,
    database: options.DatabaseUrl = None,
    lang: Lang = None,
    prefix: Prefix = "",
    limit: Annotated[int | None, typer.Option(metavar="N", help="How many passages.")] = None,
    as_json: AsJson = False,
) -> None:
    """Show the passages that best match a question."""
    opened = Site(data, site, database=database)
    reply = SearchReply(passages=opened.search(question, lang=lang, limit=limit, prefix=prefix))
    store, stored_site = open_indexed_site(data, database, site, embedding)
    if as_json:
        typer.echo(reply.model_dump_json(indent=2))
        return
    for passage in reply.passages:
        _print_source(passage, store, stored_site)
        out.print(printable(passage.text) + "\n")
    if not reply.passages:
        out.print("No passage matches.")


def ask(
    question: Text,
    data: options.Data = options.DEFAULT_DATA,
    site: options.SiteName = "default",
    embedding: options.Embedding = None,
    database: options.DatabaseUrl = None,
    lang: Lang = None,
    prefix: Prefix = "",
    as_json: AsJson = False,
) -> None:
    """Answer a question in the site's own words."""
    reply = Site(data, site, database=database).ask(question, lang=lang, prefix=prefix)
    store, stored_site = open_indexed_site(data, database, site, embedding)
    if as_json:
        typer.echo(reply.model_dump_json(indent=2))
        return
    out.print(printable(reply.text) + "\n")
    for source in reply.sources:
        _print_source(source, store, stored_site)
    if reply.nearest:
        out.print("\nSee also:" if reply.sources else "The nearest sections:")
    for source in reply.nearest:
        _print_source(source, store, stored_site)


def open_indexed_site(
    data: Path, database: str | None, name: str, embedding: str | None
) -> tuple[Store, StoredSite]:
    """Opens the site, and fails if `embedding` is not the model that it is indexed with."""
    store, site = options.open_site(data, database, name)
    index = store.indexes.live(site.id)
    if embedding and index and catalogue.embedder(embedding).name != index.profile:
        raise TabsideError(
            f"The site is indexed with {index.profile}. "
            f"To change that, run: tabside index --embedding {embedding}"
        )
    return store, site


def _print_source(source: Source, store: Store, site: StoredSite) -> None:
    """Prints the title, and a URL or file path that opens with no server running."""
    location = source.url.partition(":~:")[0].rstrip("#")
    for folder in store.sites.sources(site):
        if location.startswith(prefix := f"/pages/{folder.id}/"):
            location = f"{folder.location}/{unquote(location.removeprefix(prefix))}"
    out.print(printable(" › ".join(filter(None, (source.title, source.section)))), style="bold")
    out.print(printable(location), style="dim")
