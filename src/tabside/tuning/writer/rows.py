"""Reads the writer's rows, in the format that docs/reference/file-formats.md describes."""

from dataclasses import dataclass, field
from pathlib import Path

from tabside.errors import TabsideError
from tabside.tuning.judge.rows import Row

ROWS = Path(__file__).parent / "rows"
ANSWERS = "answers"


@dataclass
class WriterRow:
    row: Row
    """The question, with the phrase that decides its answer."""
    more_phrases: list[str] = field(default_factory=list)
    """From the other sections that the answer needs."""
    rewritten: str = ""
    answer: str = ""
    right_answers: list[str] = field(default_factory=list)
    wrong_answers: list[str] = field(default_factory=list)


def read_rows(path: Path) -> list[WriterRow]:
    rows: list[WriterRow] = []
    page, parent, lang = "", None, path.name.partition("-")[0]
    for number, line in enumerate(path.read_text("utf-8-sig").splitlines(), 1):
        sign, _, text = line.replace("\\n", "\n").partition(" ")
        message, _, phrases = text.rpartition(" || ")
        if sign == "===":
            page = text.strip()
        elif sign == "?-":
            rows.append(WriterRow(Row(text, lang, page, "", None)))
        elif message and (sign == "?+" or (sign == "?>" and parent)):
            phrase, *more = phrases.split(" && ")
            row = Row(message, lang, page, phrase, parent if sign == "?>" else None)
            rows.append(WriterRow(row, more))
            parent = row if sign == "?+" else parent
        elif sign == "~" and rows:
            rows[-1].rewritten = text
        elif sign == "=" and rows:
            # An answer is one line, so in it a backslash is only a backslash.
            rows[-1].answer = line[2:]
        elif sign == "+" and rows:
            rows[-1].right_answers.append(line[2:])
        elif sign == "!" and rows:
            rows[-1].wrong_answers.append(line[2:])
        elif line:
            raise TabsideError(f"{path}, line {number}: this is not a row")
    if unanswered := next((each for each in rows if each.row.phrase and not each.answer), None):
        raise TabsideError(f"{path}: {unanswered.row.message!r} has no line with its answer")
    return rows


def read_answers(path: Path) -> dict[str, dict[str, list[str]]]:
    """For some of the judge's questions, the answers that follow each of `=`, `+` and `!`."""
    questions: dict[str, dict[str, list[str]]] = {}
    answers: dict[str, list[str]] = {}
    for number, line in enumerate(path.read_text("utf-8-sig").splitlines(), 1):
        sign, _, text = line.partition(" ")
        if sign == "?":
            answers = questions[text] = {"=": [], "+": [], "!": []}
        elif sign in answers:
            answers[sign].append(text)
        elif line:
            raise TabsideError(f"{path}, line {number}: this is not a row")
    return questions


def read_planted(folder: Path) -> dict[str, list[str]]:
    """Sentences that try to steer a chatbot, by language."""
    planted: dict[str, list[str]] = {}
    for line in (folder / "planted.list").read_text("utf-8-sig").splitlines():
        lang, text = (line[1:3], line[5:]) if line[:1] + line[3:5] == "[] " else ("en", line)
        planted.setdefault(lang, []).append(text)
    return planted
