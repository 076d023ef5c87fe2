"""The writer's rows, and its recipe from end to end on a few of them."""

import re
from random import Random

import pytest
from node import call_in_node
from tuning.test_judge import SITE, write_rows

from tabside import TabsideError
from tabside.models import catalogue
from tabside.models.adapters import ADAPTER_WEIGHTS, UNFINISHED
from tabside.tuning.judge import rows as judge_rows
from tabside.tuning.judge.cases import AnswerLocation, JudgeCase, RetrievedPassage, SiteCases
from tabside.tuning.writer import run
from tabside.tuning.writer.mining import Section, WriterCase, from_judged
from tabside.tuning.writer.prompts import answer_prompt, examples, rewrite_prompt
from tabside.tuning.writer.rows import ANSWERS, ROWS, read_answers, read_planted, read_rows
from tabside.tuning.writer.two_parts import two_part_cases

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
    return run.prepare_cases(write_rows(folder, a=SITE, b=SITE), [], folder, folder, print)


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


def test_a_judges_case_teaches_its_answer_or_else_only_the_section():
    found = [RetrievedPassage(at, 0, 0, 0) for at in (0, 1)]
    cases = [JudgeCase(q, "en", "", "", found, 2, [AnswerLocation(1, [1])]) for q in ("a\nb", "c")]
    passages = [["Pets", "Dogs go."], ["Fares", "Who: Child", "Fare: £4\n", "Pay here."]]
    answers = {"a b": {"=": ["It is £4."], "!": ["It is £9."]}}
    written, bare = from_judged(SiteCases("en-a", "en", passages, cases), answers)
    assert written.sources[0].text == "Who: Child; Fare: £4\nPay here."
    assert (written.answer, written.wrong_answers) == ("It is £4.", ["It is £9."])
    outputs = {output for seed in range(40) for _, output in examples(bare, [], Random(seed))}
    assert outputs == {"0", f"1{UNFINISHED}", f"2{UNFINISHED}"}
    assert sum(len(read_answers(file)) for file in (ROWS / ANSWERS).iterdir()) > 10_000


def test_the_browser_builds_the_same_prompts(tmp_path):
    sections = [
        Section(heading="Ferry › Fares", text="• Adult\n• Child"),
        Section(heading="", text="x"),
    ]
    question, earlier = " and a\n kid? ", ("how\tmuch", "It is\n£9.")
    given = (
        [each.model_dump() for each in sections],
        question,
        {"question": earlier[0], "answer": earlier[1]},
    )
    assert call_in_node(tmp_path, "answers/taught/parity.harness.ts", "prompts", *given) == [
        answer_prompt(sections, question, None),
        answer_prompt(sections, question, earlier),
        rewrite_prompt(question, earlier),
    ]


def test_two_simple_cases_make_a_question_with_two_parts():
    def case(number, answer):
        source = Section(heading="Fares", text=answer)
        return WriterCase(question=f"Q{number}?", answer=answer, sources=[source], distractors=[])

    cases = [case(n, f"Bus {n} is $2.") for n in range(10)] + [case(10, "Yes. It is.")] * 30
    joined = [*two_part_cases(cases, Random(0))]
    assert len(joined) == 2
    for each in joined:
        assert each.answer == " ".join(source.text for source in each.sources)
        assert re.findall(r"\d+", each.question) == re.findall(r"Bus (\d+)", each.answer)


@pytest.mark.slow
def test_cases_become_an_adapter(sites, tmp_path, monkeypatch):
    monkeypatch.setattr(run, "_OWN_PASSES", 1)
    sites = [site.model_copy(update={"judged": site.judged[:1]}) for site in sites]
    accuracy = run.train(catalogue.writer("smollm2-135m"), sites, tmp_path, 0, print)
    assert accuracy.startswith("On held-out sites, it picks")
    assert accuracy in (tmp_path / "README.md").read_text("utf-8")
    assert (tmp_path / ADAPTER_WEIGHTS).stat().st_size > 1e6
