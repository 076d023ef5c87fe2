"""`tabside.Site`, as the manual describes it."""

import subprocess
import sys

import pytest

import tabside

PAGES = {
    "docs/1.0/limits.md": "# Limits\n\nA ferry carries up to 20 cars.",
    "docs/2.0/limits.md": "# Limits\n\nA ferry carries up to 40 cars.",
    "docs-old/ferry.md": "# Old ferry\n\nThe old ferry carried up to 5 cars.",
    "café/menu.md": "# Menu\n\nA coffee costs 3 euros.",
}
CARS = "How many cars does a ferry carry?"


@pytest.fixture
def site(tmp_path, write):
    with tabside.Site(tmp_path / "data") as site:
        assert site.index(write(PAGES)).added == 4
        yield site


def test_a_site_is_indexed_asked_synced_and_forgotten(site, write):
    assert "3 euros" in site.ask("How much is a coffee?").text
    folder = write({"café/menu.md": "# Menu\n\nA coffee costs 4 euros."})
    assert (site.index().changed, site.sources) == (1, [str(folder)])
    assert "4 euros" in site.search("coffee", limit=1)[0].text
    site.configure(contact="a@b.example")
    assert site.settings.contact == site.ask("Who won the 1998 World Cup?").contact == "a@b.example"
    site.forget(folder)
    assert site.search("coffee") == []


@pytest.mark.parametrize(
    ("place", "question", "found"),
    [
        ({"prefix": "/docs"}, CARS, ["40"]),
        ({"prefix": "/docs/1.0"}, CARS, ["20"]),
        ({"prefix": "/docs/1.0/"}, f"{CARS} I use v2.", ["20"]),
        ({"prefix": "/docs/", "page": "/docs/1.0/a"}, CARS, ["20"]),
        ({"prefix": "/docs/", "page": "/docs/1.0/a"}, f"{CARS} I use v2.", ["40"]),
        ({"prefix": "/docs/", "page": "/blog/docs/1.0/"}, CARS, ["40"]),
        ({"prefix": "/caf%C3%A9/"}, CARS, ["3"]),
        ({"prefix": "/nowhere/"}, CARS, []),
    ],
)
def test_a_prefix_and_the_page_being_read_narrow_the_search(site, place, question, found):
    assert [each.text.split()[-2] for each in site.search(question, **place)] == found


def test_a_prefix_is_a_path_of_the_published_address(site, write):
    site.index(write(PAGES), base_url="https://example.com/ferry/")
    assert "5 cars" in site.ask(CARS, prefix="/ferry/docs-old/").text
    assert site.ask(CARS, prefix="/docs-old/").status == "not_found"


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda site: site.ask(" "), "question"),
        (lambda site: site.search("a", prefix="docs"), "prefix"),
        (lambda site: site.index("no such folder"), "There is no folder"),
        (lambda site: site.configure(colour="red"), "There is no setting"),
    ],
)
def test_bad_input_names_its_cause(site, call, cause):
    with pytest.raises(tabside.TabsideError, match=cause):
        call(site)


def test_asking_a_mistyped_folder_creates_nothing(tmp_path):
    with pytest.raises(tabside.TabsideError, match="There is no index in"):
        tabside.Site(tmp_path / "typo").ask("Hello?")
    assert [*tmp_path.iterdir()] == []


def test_importing_the_package_does_not_load_the_database():
    code = "import sys, tabside; sys.exit('sqlalchemy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
