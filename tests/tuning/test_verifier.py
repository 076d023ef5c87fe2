"""The verifier's rows, and its recipe from end to end on a few of them."""

from random import Random

import pytest
from safetensors.numpy import load_file

from tabside import TabsideError
from tabside.models import catalogue
from tabside.models.adapters import ADAPTER_WEIGHTS
from tabside.tuning.verifier import run
from tabside.tuning.verifier.alter import flipped, spliced, swapped
from tabside.tuning.verifier.examples import from_case
from tabside.tuning.verifier.rows import ROWS, read_topics
from tabside.tuning.writer.mining import Section, WriterCase

ITEM = "=== dog?\n# Pets\n1 Dogs go.\n---\n+1 Dogs go.\n- Cats go.\n"


def test_the_shipped_rows_are_many_and_a_third_are_false():
    answers = [each for topic in read_topics(ROWS) for item in topic.items for each in item.answers]
    labels = [claim.supported for answer in answers for claim in answer]
    assert len(labels) > 7000
    assert 0.6 < sum(labels) / len(labels) < 0.7


@pytest.mark.parametrize(
    ("line", "cause"), [("+2 Dogs go.", "line 7: there is no sentence 2"), ("2 Late.", "line 7")]
)
def test_a_broken_row_is_named(tmp_path, line, cause):
    (tmp_path / "en-a.txt").write_text(ITEM + line)
    with pytest.raises(TabsideError, match=cause):
        read_topics(tmp_path)


def test_an_altered_sentence_takes_its_fault_from_the_evidence():
    random = Random(0)
    assert (flipped("No, it is not."), flipped("No dogs.")) == ("Yes, it is not.", None)
    assert swapped("It is $9.", ["It is $9.", "Or $4."], random) == "It is $4."
    evidence = ["Lunch is at the small pier cafe."]
    mixed = spliced("We always leave at nine or so.", evidence, random)
    assert mixed == "We always leave at the small pier cafe."


def test_a_wrong_answer_blames_only_its_new_sentences():
    case = WriterCase(
        question="dog?",
        answer="Yes. Dogs go free. Use a lead.",
        wrong_answers=["No. Dogs go free. Use a lead."],
        sources=[Section(heading="Pets", text="Dogs go free.\nUse a lead.")],
        distractors=[],
    )
    made = from_case(case, Random(0), altered=False)
    assert [(each.supported, [claim.text for claim in each.claims]) for each in made] == [
        (True, ["Yes. Dogs go free."]),
        (True, ["Use a lead."]),
        (False, ["No. Dogs go free."]),
    ]


@pytest.mark.slow
def test_rows_become_an_adapter(tmp_path, monkeypatch):
    monkeypatch.setattr(run, "_PASSES", 1)
    for name in "ab":
        (tmp_path / f"en-{name}.txt").write_text(ITEM)
    profile = catalogue.verifier("verifier-en")
    accuracy = run.train(profile, read_topics(tmp_path), [], tmp_path, 0, print)
    assert accuracy in (tmp_path / "README.md").read_text("utf-8")
    assert (
        load_file(tmp_path / ADAPTER_WEIGHTS).keys()
        == load_file(profile.adapter / ADAPTER_WEIGHTS).keys()
    )
