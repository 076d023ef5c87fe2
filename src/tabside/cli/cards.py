"""`tabside cards` and `tabside gaps`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from tabside.cli.console import plural
from tabside.cli.desk import finish, on_site, print_table, read_file
from tabside.errors import TabsideError
from tabside.owner import changes
from tabside.owner.card_files import export_cards, read_cards
from tabside.owner.desk import Desk
from tabside.owner.gaps import close_gaps, dismiss, export_gaps, groups
from tabside.sources.cards import Card

cards = typer.Typer(help="Write answers of your own.")
gaps = typer.Typer(help="See the questions that went unanswered.")


@cards.command("list")
@on_site
def list_cards(desk: Desk) -> None:
    """Show the cards."""
    rows = [
        (number, "published" if card.published else "draft", card.lang, card.question)
        for number, card in desk.store.cards.all(desk.site).items()
    ]
    print_table(("Card", "Status", "Language", "Question"), rows)


@cards.command()
@on_site
def add(
    desk: Desk,
    question: str,
    answer: str,
    lang: Annotated[str, typer.Option(metavar="TAG", help="Detected if left out.")] = "",
    also: Annotated[list[str] | None, typer.Option(help="Another wording of the question.")] = None,
    link: Annotated[str, typer.Option(metavar="URL", help="The page to show as its source.")] = "",
    draft: Annotated[bool, typer.Option("--draft", help="Do not publish it yet.")] = False,
    gap: Annotated[int, typer.Option(metavar="N", help="The gap that it answers.")] = 0,
) -> None:
    """Write a card. Import a CSV file to change existing ones."""
    card = Card.written(
        question, answer, lang, "\n".join(also or ()), link=link, published=not draft
    )
    notices = changes.write_cards(desk, [(None, card)], f"saving “{card.question}”")
    close_gaps(desk, card, gap)
    finish(desk, "Saved as a draft." if draft else "Published.", notices)


@cards.command()
@on_site
def remove(desk: Desk, card: int) -> None:
    """Delete a card, by its number."""
    if not (found := desk.store.cards.all(desk.site).get(card)):
        raise TabsideError(f"There is no card {card}")
    finish(
        desk, "Deleted.", changes.write_cards(desk, [(card, None)], f"deleting “{found.question}”")
    )


@cards.command("import")
@on_site
def import_cards(desk: Desk, file: Path) -> None:
    """Add and update cards from a CSV file."""
    found = read_cards(str(file), read_file(file), desk.store.cards.all(desk.site))
    notices = changes.write_cards(desk, found, "importing cards")
    drafts = plural(sum(not card.published for _, card in found), "draft")
    finish(desk, f"Imported {plural(len(found), 'card')}, with {drafts} among them.", notices)


@cards.command("export")
@on_site
def print_cards(desk: Desk) -> None:
    """Print the cards as CSV."""
    sys.stdout.buffer.write(export_cards(desk.store.cards.all(desk.site).values()))


@gaps.command("list")
@on_site
def list_gaps(desk: Desk) -> None:
    """Show them grouped by meaning, the most asked first."""
    rows = [
        (group.gaps[0].id, group.times, group.day, "\n".join(gap.question for gap in group.gaps))
        for group in groups(desk)
    ]
    print_table(("Gap", "Times", "Last asked", "Questions"), rows)


@gaps.command("export")
@on_site
def print_gaps(desk: Desk) -> None:
    """Print them as CSV."""
    sys.stdout.buffer.write(export_gaps(groups(desk)))


@gaps.command("dismiss")
@on_site
def dismiss_gap(desk: Desk, gap: int) -> None:
    """Delete a group, by its number."""
    if not dismiss(desk, gap):
        raise TabsideError(f"There is no gap {gap}")
