import gzip
from collections import Counter

import pytest

from tabside.errors import TabsideError
from tabside.evals.cases import QuestionCase, read_cases, sample, shard

JSONL = """\
{"question": "Price, in €?", "answers": ["6 €", "six"], "pages": ["bread.html"]}
{"question": "Who won?", "kind": "off-topic"}
"""
CSV = """\
question,answers,pages,kind
"Price, in €?",6 €|six,bread.html,
Who won?,,,off-topic
"""
SPREADSHEET = (
    "Question;;;;\r\nOur list, March;;;;\r\n;;;;\r\n Question ;Notes;ANSWER;Page;Kind\r\n"
    'Price, in €?;"two\r\nlines";6 € | six |;bread.html\r\n;;;;\r\nWho won?;;;;Off topic\r\n'
)


@pytest.fixture
def read(tmp_path):
    def read(name, content):
        file = tmp_path / name
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_cases(file)

    return read


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("q.jsonl", JSONL),
        ("q.txt", "\ufeff" + JSONL.replace("\n", "\r\n\r\n")),
        ("q.jsonl.gz", gzip.compress(JSONL.encode())),
        ("q.csv", CSV),
        ("q.csv", CSV.replace("\n", "\r")),
        ("q.csv", "\ufeff" + SPREADSHEET),
        ("q.txt", SPREADSHEET.replace(";", "\t").encode("utf-16")),
    ],
)
def test_every_way_of_saving_gives_the_same_cases(read, name, content):
    assert [(c.question, c.kind, c.answers, c.pages) for c in read(name, content)] == [
        ("Price, in €?", "answerable", [["6 €"], ["six"]], ["bread.html"]),
        ("Who won?", "off-topic", [], []),
    ]


def test_a_lone_column_keeps_its_commas(read):
    cases = read("q.csv", 'Question\nHi, are you open?\n"Bread; cake, too?"\n')
    assert [case.question for case in cases] == ["Hi, are you open?", "Bread; cake, too?"]
    assert {case.kind for case in cases} == {"unlabelled"}


def test_answers_may_be_numbers_a_lone_string_or_groups(read):
    rows = ['[1998, ["a", "b"]]', '"six"']
    cases = read("q.jsonl", "\n".join(f'{{"question": "Q", "answers": {row}}}' for row in rows))
    assert [case.answers for case in cases] == [[["1998"], ["a", "b"]], [["six"]]]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("q.jsonl", JSONL + '\n{"question": ', "line 4: not valid JSON"),
        ("q.jsonl", '["Who?"]', "line 1: each line must be an object"),
        ("q.jsonl", '{"question": "Q", "answers": [" "]}', "line 1: answers: An entry is blank"),
        ("q.jsonl", '{"question": "Q", "answers": [[]]}', "line 1: answers"),
        ("q.jsonl", "\n", "no questions"),
        ("q.jsonl.gz", JSONL, "Cannot read"),
        ("q.csv", SPREADSHEET + ";;six;;\r\n", "line 9: question: Field required"),
        ("q.csv", CSV + "Why?,,,maybe", "line 4: kind: Input should be 'answerable'"),
        ("q.csv", CSV + "Why, oh, why,,,trap", "line 4: too many cells"),
        ("q.csv", CSV + '"Why?,,,\nWho?,,,', "line 4: check this row's quotation marks"),
        ("q.csv", CSV.encode("cp1252"), "line 2: this is not UTF-8"),
        ("q.csv", "query,answers\nWho?,me", 'no header with a column named "question"'),
        ("q.csv", "question,answer,answers\nWho?,me,you", "two columns hold the answers"),
    ],
)
def test_a_bad_file_is_named_by_its_line(read, name, content, message):
    with pytest.raises(TabsideError, match=message):
        read(name, content)


KINDS = ["answerable"] * 60 + ["uncovered"] * 20 + ["trap"] * 20
MANY = [QuestionCase(line=line, question=f"Q{line}", kind=kind) for line, kind in enumerate(KINDS)]


def test_a_sample_keeps_the_kinds_in_proportion_and_grows_by_adding():
    ten = sample(MANY, 10)
    assert Counter(case.kind for case in ten) == {"answerable": 6, "uncovered": 2, "trap": 2}
    assert ten[:6] != MANY[:6]
    assert all(case in sample(MANY, 37) for case in ten)
    assert sample(MANY, 1000) == MANY


def test_shards_hold_every_row_once():
    lines = [case.line for part in ("1/3", "2/3", "3/3") for case in shard(MANY, part)]
    assert sorted(lines) == list(range(100))


@pytest.mark.parametrize("part", ["0/3", "4/3", "1/0", "2", ""])
def test_a_bad_shard(part):
    with pytest.raises(TabsideError, match="from 1 to N"):
        shard(MANY, part)
