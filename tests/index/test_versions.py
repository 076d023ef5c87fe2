import pytest

from tabside.content.versions import PageSummary, Versions


def versions(paths, title=lambda path: "Limits"):
    return Versions({path: PageSummary(title(path), {path}) for path in paths.split()})


@pytest.mark.parametrize(
    ("paths", "question", "answering"),
    [
        ("d/a d/1.0/a d/next/a", "", "d/a"),
        ("1.9/a 1.10/a dev/a", "", "1.10/a"),
        ("en/latest/a en/stable/a en/v2.0/a", "", "en/stable/a"),
        ("d/a d/1.0/a d/2.x/a", "the limit in v1?", "d/1.0/a"),
        ("d/a d/1.0/a d/2.x/a", "I am on 2.4.1", "d/2.x/a"),
        ("d/a d/1.0/a d/2.x/a", "is it $1.0 with TLS 2.1", "d/a"),
        ("2023.1/a 2024.2/a 2025.1-rc1/a", "", "2024.2/a"),
        ("d/a d/1.0/a d/2.x/a", "can I have 2 of them", "d/a"),
    ],
)
def test_one_version_answers(paths, question, answering):
    silent, _ = versions(paths).choose(question)
    assert set(paths.split()) - silent == {answering}


def test_release_notes_and_lessons_are_no_versions():
    assert versions("notes/1.0/a notes/2.0/a", title=str).choose("") == (set(), {})
    assert versions("lesson/1/quiz lesson/2/quiz").choose("") == (set(), {})


def test_every_version_is_indexed_and_the_newest_answers_unless_another_is_asked_for(serve):
    page = "# Limits\n\nA ferry carries up to {} cars."
    old = {"1.0/gone.md": "# Sails\n\nA ferry carries up to three sails."}
    server = serve({f"{n}.0/limits.md": page.format(max(20, n * 20 - 20)) for n in (1, 2, 3)} | old)
    assert len(server.store.pages.find(server.site)) == 4
    assert [each["text"] for each in server.search("How many cars fit?")] == [
        "A ferry carries up to 40 cars."
    ]
    [found] = server.search("How many cars fit in version 2?")
    assert (found["title"], "/2.0/" in found["url"]) == ("Limits (2.0)", True)
