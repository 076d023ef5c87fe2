"""The judge's rows, and its recipe from end to end on a few of them."""

from dataclasses import replace

import pytest

from tabside import TabsideError
from tabside.models import catalogue
from tabside.models.adapters import ADAPTER_CARD, ADAPTER_WEIGHTS
from tabside.models.judge import Calibration
from tabside.models.pairs import INTENTS, LANGUAGES
from tabside.tuning.judge import training
from tabside.tuning.judge.rows import ROWS, read_sites, read_talk
from tabside.tuning.judge.run import prepare_cases, train

SITE = """=== fares
# Fares
| Ticket | Fare |
|---|---|
| Adult | £9.40 |
| Child | £4.70 |

## Dogs
We like dogs. They travel free.

?+ how much per person || Adult | £9.40
?> and kids || Child | £4.70
?+ [de] Kostet der Hund etwas? || They travel free
?+ a row that points nowhere || these words are missing
?- senior\\ndiscount
"""


def write_rows(folder, **sites):
    (folder / "invented").mkdir()
    for name, text in sites.items():
        (folder / f"invented/en-{name}.txt").write_text(text, "utf-8")
    return read_sites(folder)


def test_the_shipped_rows_are_many_and_well_formed():
    rows, talk = [row for site in read_sites(ROWS) for row in site.rows], read_talk(ROWS)
    assert len(rows) >= 15_000
    assert {"en", "es", "fr", "de", "el"} <= {row.lang for row in rows + talk} <= {*LANGUAGES}
    assert {each.intent for each in talk} == {*INTENTS, "elsewhere"}


def test_a_row_without_its_phrase_is_named(tmp_path):
    with pytest.raises(TabsideError, match=r"en-a\.txt, line 2"):
        write_rows(tmp_path, a="=== page\n?+ how much")


@pytest.mark.parametrize("option", ["--cases 5", "--base smollm2-135m", "--chromium chromium"])
def test_a_judge_refuses_the_options_for_tools(tune, option):
    with pytest.raises(TabsideError, match="takes only --seed and --check"):
        tune("--check", *option.split(), recipe="judge-en --out model")


@pytest.mark.slow
def test_rows_become_cases_and_then_a_judge(tmp_path, monkeypatch):
    talk = read_talk(ROWS)
    sites = prepare_cases(write_rows(tmp_path, a=SITE, b=SITE), talk, tmp_path, print)
    site = sites[0]
    decisive = [
        [site.passages[passage][part].strip() for passage, parts in case.answers for part in parts]
        for case in site.cases
    ]
    assert decisive == [["Fare: £9.40"], ["Fare: £4.70"], ["They travel free."], []]
    assert site.cases[1].earlier.startswith("how much per person / Ticket: Adult")
    assert (site.cases[2].lang, site.cases[3].message) == ("de", "senior\ndiscount")

    monkeypatch.setitem(
        training.HYPERPARAMETERS, "judge-en", replace(training.HYPERPARAMETERS["judge-en"], steps=1)
    )
    monkeypatch.setattr(training, "_QUESTIONS_PER_STEP", 3)
    monkeypatch.setattr(training, "_MESSAGES_PER_STEP", 4)
    accuracy = train(catalogue.judge("judge-en"), sites, talk, tmp_path, 0, print)
    assert accuracy.startswith("On 3 questions")
    assert accuracy in (tmp_path / "README.md").read_text("utf-8")
    assert Calibration.model_validate_json((tmp_path / ADAPTER_CARD).read_bytes())
    assert (tmp_path / ADAPTER_WEIGHTS).stat().st_size > 1e6
