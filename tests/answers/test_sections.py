"""What a reply shows of a page, with the real encoders."""

from urllib.parse import unquote

import pytest
from conftest import JUDGE_MISSES, served, write_pages

from tabside.answers.reply import MAX_LENGTH

FARES = "\n".join(
    f"| {place} | €{4 + n} | €{7 + 2 * n} |"
    for n, place in enumerate(["Alder", "Birch", "Cedar", "Elm", "Fir", "Hazel", "Larch", "Oak"])
)
PAGES = {
    "fares.md": f"# Bus fares\n\n| Destination | Single | Return |\n|---|---|---|\n{FARES}",
    "setup.md": """# Setting up the router

## Changing the Wi-Fi password

1. Open the admin page.
2. Choose Wireless.
   - Older models call it Radio.
3. Type the new password and save.

## Backing up

To save the settings to a file, run this command:

```sh
routerctl backup --to settings.tar
  # keeps its indent
```
""",
    "errors.md": """# Errors

## Lease trouble

The log shows this line:

    E4012 cannot renew lease on uplink port

Unplug the modem for thirty seconds to fix it.
""",
    "faq.md": "# FAQ\n\n## Do you have a garden?\n\nYes. It is behind the hall.\n\n"
    "## Can I pay in instalments?\n\nYes. Orders can be paid over a year.",
    "options.md": "# Options\n\n## -v\n\nLogs each step.\n\n## -V\n\nPrints the release number.\n\n"
    "## C#\n\nThe bindings are in dotnet.\n\n## C++\n\nThe headers are in include.",
    "shop.md": "# Shop\n\n## Return policy\n\nGoods may be sent back within 30 days.\n\n"
    "## Opening hours\n\nWe are open from 9:00 to 17:00.",
    "way.md": "# Directions\n\nThe tram-stop is beside "
    + "the old market and " * 70
    + "the river.",
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    home = tmp_path_factory.mktemp("sections")
    with served(write_pages(home / "site", PAGES), home / "data") as server:
        yield server


def test_a_long_table_shows_its_header_and_marks_the_row(site):
    [table] = site.ask("How much is a return ticket to Hazel?")["blocks"]
    assert table["head"] == ["Destination", "Single", "Return"]
    assert len(table["rows"]) < 8
    [row] = [row for row in table["rows"] if any(cell["marked"] for cell in row)]
    assert row[0]["text"] == "Hazel"


@JUDGE_MISSES
def test_the_marked_cell_is_in_the_column_that_was_asked_for(site):
    [table] = site.ask("How much is a return ticket to Hazel?")["blocks"]
    assert [cell["text"] for row in table["rows"] for cell in row if cell["marked"]] == ["€17"]


def test_steps_come_whole_with_their_numbers(site):
    reply = site.ask("how do i change my wifi password")
    [steps] = reply["blocks"]
    places = [(item["depth"], item["number"]) for item in steps["items"]]
    assert places == [(0, 1), (0, 2), (1, None), (0, 3)]
    assert "2. Choose Wireless.\n  • Older models" in reply["text"]


def test_a_command_comes_with_its_explanation(site):
    lead, code = site.ask("how can i back up the router's config")["blocks"]
    assert lead["spans"][0]["text"].startswith("To save the settings")
    assert code["text"] == "routerctl backup --to settings.tar\n  # keeps its indent"
    assert code["language"] == "sh"


def test_a_pasted_error_gets_its_fix(site):
    reply = site.ask("getting E4012 cannot renew lease on uplink port")
    spans = [span for block in reply["blocks"] for span in block.get("spans", [])]
    assert [span["text"] for span in spans if span["marked"]] == [
        "Unplug the modem for thirty seconds to fix it."
    ]


def test_a_link_does_not_aim_at_a_word_that_stands_further_up(site):
    reply = site.ask("Can I pay in instalments?")
    assert reply["text"] == "Yes. Orders can be paid over a year."
    anchor, _, words = unquote(reply["sources"][0]["url"]).partition("#")[2].partition(":~:text=")
    assert anchor == "can-i-pay-in-instalments"
    assert words in ("", "Orders can be paid over a year.")


def test_a_long_sentence_is_shortened_visibly_and_linked_to_its_place(site):
    reply = site.ask("Where is the tram stop?")
    assert len(reply["text"]) <= MAX_LENGTH
    assert reply["text"].endswith(" …")
    assert ":~:text=The tram-stop is beside" in unquote(reply["sources"][0]["url"])


@pytest.mark.parametrize(
    ("typed", "section"),
    [
        ("retrun policy", "Return policy"),
        ("opening hrs", "Opening hours"),
        ("C++", "C++"),
        ("C#", "C#"),
        ("-V", "-V"),
        ("-v", "-v"),
    ],
)
def test_typos_shorthand_and_identifiers_find_their_section(site, typed, section):
    assert site.search(typed)[0]["section"] == section


def test_the_end_of_a_long_question_counts(site):
    story = "We moved house last spring and it has been a busy year for all of us. " * 25
    assert "30 days" in site.ask(f"{story}Anyway, how long do I have to send goods back?")["text"]


def test_the_nearest_sections_come_ready_to_draw(site):
    answered, refused = site.ask("opening hours"), site.ask("Who won the 1998 World Cup?")
    assert (len(answered["nearest"]), len(refused["nearest"])) == (2, 3)
    assert all(each["blocks"] and len(each["text"]) <= MAX_LENGTH for each in refused["nearest"])
