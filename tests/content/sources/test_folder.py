import re
from pathlib import Path

import pytest

from tabside.content.sources.read import locate, read
from tabside.content.sources.source import Failed
from tabside.errors import TabsideError
from tabside.store.sources import SourceOptions


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, "utf-8")


def fates(root, **options):
    outcomes = read(locate(str(root)), SourceOptions(**options))
    return {outcome.url: getattr(outcome, "reason", "indexed") for outcome in outcomes}


def test_says_what_became_of_each_document(tmp_path):
    pages = {
        "a b/é.HTML": ("<p>One.</p>", "indexed"),
        "b.md": ("Two.", "indexed"),
        "c.txt": ("Three.", "indexed"),
        "copy.md": ("Two.", "duplicate of another page"),
        "draft.md": ("---\ndraft: true\n---\nFour.", "draft"),
        "bad.md": ("---\ntitle: [\n---\nFive.", "invalid front matter"),
        "bad.pdf": ("not a PDF", "damaged PDF"),
        "empty.html": ("", "no text"),
        "moved.html": (
            '<meta http-equiv="refresh" content="0; url=b">Moved',
            "redirects elsewhere",
        ),
        "letter.odt": ("", "unsupported file type"),
    }
    unreported = ["logo.png", ".git/a.md", "node_modules/a.md", "_sources/a.txt", "robots.txt"]
    write(tmp_path, {name: text for name, (text, _) in pages.items()})
    write(tmp_path, dict.fromkeys(unreported, "Not content."))
    assert fates(tmp_path) == {name: fate for name, (_, fate) in pages.items()}


def test_symlinks_neither_loop_nor_displace_the_original(tmp_path):
    write(tmp_path, {"en/page.md": "Text."})
    (tmp_path / "en/loop").symlink_to(tmp_path)
    (tmp_path / "alias.md").symlink_to(tmp_path / "en/page.md")
    assert fates(tmp_path) == {"en/page.md": "indexed", "alias.md": "duplicate of another page"}


def test_a_link_out_of_the_folder_is_named_and_not_followed(tmp_path):
    write(tmp_path, {"site/a.md": "A.", "private/b.md": "B."})
    (tmp_path / "site/more").symlink_to(tmp_path / "private")
    (tmp_path / "site/b.md").symlink_to(tmp_path / "private/b.md")
    outside = dict.fromkeys(("more", "b.md"), "a link out of the folder")
    assert fates(tmp_path / "site") == {"a.md": "indexed"} | outside


def test_patterns(tmp_path):
    write(tmp_path, {"a.md": "A.", "old/b.md": "B.", "c.txt": "C."})
    found = fates(tmp_path, include=("**/*.md",), exclude=("old/",))
    assert [url for url, fate in found.items() if fate == "indexed"] == ["a.md"]


def test_pages_in_an_unreadable_folder_stay(tmp_path, monkeypatch):
    write(tmp_path, {"locked/a.md": "A."})
    iterdir = Path.iterdir

    def refuse(path):  # Permissions do not stop root, so the fault is injected.
        if path.name == "locked":
            raise PermissionError
        return iterdir(path)

    monkeypatch.setattr(Path, "iterdir", refuse)
    outcomes = list(read(str(tmp_path), SourceOptions(), ["locked/a.md"]))
    assert Failed("locked/a.md", "folder cannot be read") in outcomes


def test_a_bad_selector_is_an_error(tmp_path):
    with pytest.raises(TabsideError, match="not valid CSS"):
        fates(tmp_path, selector="main >>> [")


def test_locate_normalises_a_url():
    assert locate("HTTPS://Example.com:443?utm_source=x#top") == "https://example.com/"


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("", "empty"),
        ("no/such/folder", "There is no folder"),
        (__file__, "is a file"),
        ("example.com/docs", "write https://example.com/docs"),
        ("ftp://example.com", "must start with http"),
        ("http://", "not a valid URL"),
        ("https:/example.com", "not a valid URL"),
        ("http://exa mple.com", "not a valid URL"),
        ("http://example.com:port", "not a valid URL"),
        ("https://me:secret@example.com", "holds a login"),
    ],
)
def test_locate_names_the_mistake(source, message):
    with pytest.raises(TabsideError, match=re.escape(message)):
        locate(source)
