"""`tabside cards`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from tabside.answers.card_files import export_cards, read_cards
from tabside.answers.cards import parse_card, write_cards
from tabside.answers.gaps import close_gaps
from tabside.cli.common import finish_change, open_context, print_table, read_file
from tabside.cli.console import plural
from tabside.cli.options import DEFAULT_DATA, Data, DatabaseUrl, SiteName
from tabside.errors import TabsideError

cards = typer.Typer(help="Write answers of your own.")


@cards.command("list")
def list_cards(
    data: Data = DEFAULT_DATA, site: SiteName = "default", database: DatabaseUrl = None
) -> None:
    """Show the cards."""
    context = open_context(data, database, site)
    rows = [
        (number, "published" if card.published else "draft", card.lang, card.question)
        for number, card in context.store.cards.all(context.site).items()
    ]
    print_table(("Card", "Status", "Language", "Question"), rows)


@cards.command()
def add(
    question: str,
    answer: str,
    lang: Annotated[str, typer.Option(metavar="TAG", help="Detected if left out.")] = "",
    also: Annotated[list[str] | None, typer.Option(help="Another wording of the question.")] = None,
    link: Annotated[str, typer.Option(metavar="URL", help="The page to show as its source.")] = "",
    draft: Annotated[bool, typer.Option("--draft", help="Do not publish it yet.")] = False,
    gap: Annotated[int, typer.Option(metavar="N", help="The gap that it answers.")] = 0,
    data: Data = DEFAULT_DATA,
    site: SiteName = "default",
    database: DatabaseUrl = None,
) -> None:
    """Write a card. Import a CSV file to change existing ones."""
    context = open_context(data, database, site)
    card = parse_card(question, answer, lang, "\n".join(also or ()), link=link, published=not draft)
    notices = write_cards(context, [(None, card)], f"saving “{card.question}”")
    close_gaps(context, card, gap)
    finish_change(context, "Saved as a draft." if draft else "Published.", notices)


@cards.command()
def remove(
    card: int, data: Data = DEFAULT_DATA, site: SiteName = "default", database: DatabaseUrl = None
) -> None:
    """Delete a card, by its number."""
    context = open_context(data, database, site)
    if not (stored := context.store.cards.all(context.site).get(card)):
        raise TabsideError(f"There is no card {card}")
    finish_change(
        context, "Deleted.", write_cards(context, [(card, None)], f"deleting “{stored.question}”")
    )


@cards.command("import")
def import_cards(
    file: Path, data: Data = DEFAULT_DATA, site: SiteName = "default", database: DatabaseUrl = None
) -> None:
    """Add and update cards from a CSV file."""
    context = open_context(data, database, site)
    imported = read_cards(str(file), read_file(file), context.store.cards.all(context.site))
    notices = write_cards(context, imported, "importing cards")
    drafts = plural(sum(not card.published for _, card in imported), "draft")
    finish_change(
        context, f"Imported {plural(len(imported), 'card')}, with {drafts} among them.", notices
    )


@cards.command("export")
def print_cards(
    data: Data = DEFAULT_DATA, site: SiteName = "default", database: DatabaseUrl = None
) -> None:
    """Print the cards as CSV."""
    context = open_context(data, database, site)
    sys.stdout.buffer.write(export_cards(context.store.cards.all(context.site).values()))
