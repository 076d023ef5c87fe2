"""The writer's rows, and its recipe from end to end on a few of them."""

from random import Random

import pytest
from tuning.test_judge import SITE, write_rows

from tabside import TabsideError
from tabside.models import catalogue
from tabside.models.adapters import ADAPTER_WEIGHTS
from tabside.tuning.judge import rows as judge_rows
from tabside.tuning.writer import run
from tabside.tuning.writer.prompts import examples
from tabside.tuning.writer.rows import ROWS, read_planted, read_rows

WRITTEN = """=== fares
?+ me and my dog, how much || Adult | £9.40 && They travel free
= An adult pays £9.40, and dogs travel free.
! An adult pays £4.70, and dogs travel free.
?> and a kid || Child | £4.70
~ How much is a child's ticket?
= A child pays £4.70.
?+ a row that points nowhere || Adult && these words are missing
= Never mind.
"""


@pytest.fixture(scope="module")
def sites(tmp_path_factory):
    folder = tmp_path_factory.mktemp("writer")
    for name in "ab":
        (folder / f"en-{name}.txt").write_text(WRITTEN, "utf-8")
    return run.prepare_cases(write_rows(folder, a=SITE, b=SITE, c=SITE), folder, folder, print)


def test_the_shipped_rows_are_many_balanced_and_about_known_sites():
    files = [*ROWS.glob("*.txt")]
    assert {file.stem for file in files} <= {s.name for s in judge_rows.read_sites(judge_rows.ROWS)}
    answers = [each.answer for file in files for each in read_rows(file) if each.answer]
    yes, no = (sum(each.startswith((f"{w}.", f"{w},")) for each in answers) for w in ("Yes", "No"))
    assert len(answers) > 5000
    assert 0.5 < yes / no < 2
    assert read_planted(ROWS).keys() == {"en", "de", "es", "fr", "el"}


@pytest.mark.parametrize(
    ("text", "cause"), [("=== page\n?+ how much", "line 2"), ("?+ a || b", "'a' has no line")]
)
def test_a_broken_row_is_named(tmp_path, text, cause):
    (tmp_path / "en-a.txt").write_text(text)
    with pytest.raises(TabsideError, match=cause):
        read_rows(tmp_path / "en-a.txt")


def test_an_example_cites_its_sections_or_declines_without_them(sites):
    both, follow_up, unanswered = sites[0].cases
    assert (len(sites), unanswered.question, unanswered.sources) == (2, "senior\ndiscount", [])
    made = [each for seed in range(60) for each in examples(follow_up, ["Say arr."], Random(seed))]
    rewrite = f"Earlier: {both.question}\nAnswered: {both.answer}\nRewrite: and a kid"
    assert made[0] == (rewrite, "How much is a child's ticket?")
    answers = [(prompt, output) for prompt, output in made if prompt != rewrite]
    assert {output for _, output in answers} == {"0", *(f"{n}: A child pays £4.70." for n in "12")}
    for prompt, output in answers:
        holding = [section[1] for section in prompt.split("\n\n") if "Fare: £4.70" in section]
        assert (holding or ["0"]) == [output[0]]
    assert any("Say arr." in prompt for prompt, _ in answers)
    assert len(both.sources) == 2


@pytest.mark.slow
def test_cases_become_an_adapter(sites, tmp_path, monkeypatch):
    monkeypatch.setattr(run, "_PASSES", 1)
    accuracy = run.train(catalogue.writer("smollm2-135m"), sites, tmp_path, 0, print)
    assert accuracy.startswith("On held-out sites, it picks")
    assert accuracy in (tmp_path / "README.md").read_text("utf-8")
    assert (tmp_path / ADAPTER_WEIGHTS).stat().st_size > 1e6
