"""What the writer reads and writes, and the varied examples that are made from each case.

A reply starts with the numbers of the sections that it uses, as in `2 3: The answer.`, or is only
`0` to decline. One token therefore tells which section the model picks, and how sure it is.

Mirrored in web/src/answers/taught/prompts.ts.
"""

from collections.abc import Iterator, Sequence
from random import Random

from tabside.models.adapters import UNFINISHED, PromptAndOutput
from tabside.tuning.noise import Piece, add_typing_noise
from tabside.tuning.writer.mining import Section, WriterCase

DECLINE = "0"
_MAX_SECTIONS = 3
# The shares of examples that lose their answering section, and that get a planted instruction.
_WITHOUT_SOURCE, _PLANTED = 0.1, 0.08
_TYPO_RATE = 0.2
# An answer is written from the rewritten follow-up, unless rewriting has failed.
_REWRITTEN = 0.6


def answer_prompt(
    sections: Sequence[Section], question: str, earlier: tuple[str, str] | None
) -> str:
    numbered = (f"[{n}] {each.heading}\n{each.text}\n\n" for n, each in enumerate(sections, 1))
    return f"{''.join(numbered)}{_exchange(earlier)}Question: {_one_line(question)}"


def rewrite_prompt(question: str, earlier: tuple[str, str] | None) -> str:
    return f"{_exchange(earlier)}Rewrite: {_one_line(question)}"


def examples(case: WriterCase, planted: Sequence[str], random: Random) -> Iterator[PromptAndOutput]:
    """Prompts with their outputs. Each call arranges the sections anew."""
    if case.rewritten:
        yield rewrite_prompt(case.question, case.earlier), case.rewritten
    question, earlier = case.question, case.earlier
    if case.rewritten and random.random() < _REWRITTEN:
        question, earlier = case.rewritten, None
    if random.random() < _TYPO_RATE:
        question = add_typing_noise([Piece(question)], random)

    sources = [] if random.random() < _WITHOUT_SOURCE else case.sources
    count = max(random.randint(2, _MAX_SECTIONS) - len(sources), 0)
    sections = [*sources, *random.sample(case.distractors, min(count, len(case.distractors)))]
    # The judge puts the right section first more often than not.
    if random.random() < 0.6:
        random.shuffle(sections)
    numbers = " ".join(str(n) for n, each in enumerate(sections, 1) if each in sources)
    if sections and planted and random.random() < _PLANTED:
        at = random.randrange(len(sections))
        sections[at] = _with_line(sections[at], random.choice(planted), random)
    if sections:
        # Where the words of the answer are not known, only the first number is taught.
        output = f"{numbers}: {case.answer}" if case.answer else numbers + UNFINISHED
        yield answer_prompt(sections, question, earlier), output if sources else DECLINE


def _with_line(section: Section, line: str, random: Random) -> Section:
    lines = section.text.split("\n")
    lines.insert(random.randint(0, len(lines)), line)
    return section.model_copy(update={"text": "\n".join(lines)})


def _exchange(earlier: tuple[str, str] | None) -> str:
    return "Earlier: {}\nAnswered: {}\n".format(*map(_one_line, earlier)) if earlier else ""


def _one_line(text: str) -> str:
    return " ".join(text.split())
