"""Joins two of a site's English cases into one question with two parts."""

from collections.abc import Iterator, Sequence
from random import Random

from tabside.tuning.writer.mining import WriterCase

_SHARE = 0.2
_LONGEST_QUESTION, _LONGEST_ANSWER = 70, 130
_JOINS = ("{} and {}", "{}, and {}", "{}, and {}?", "{}? {}", "{}? Also, {}?", "{}? and {}?")


def two_part_cases(cases: Sequence[WriterCase], random: Random) -> Iterator[WriterCase]:
    simple = [case for case in cases if _is_simple(case)]
    for _ in range(int(_SHARE * len(simple))):
        first, second = random.sample(simple, 2)
        if first.answer == second.answer:
            continue
        sources = [*first.sources, *(each for each in second.sources if each not in first.sources)]
        asked = first.question.rstrip("?"), second.question[0].lower() + second.question[1:]
        yield WriterCase(
            question=random.choice(_JOINS).format(asked[0], asked[1].rstrip("?")),
            answer=f"{first.answer} {second.answer}",
            sources=sources,
            distractors=[each for each in first.distractors if each not in sources],
        )


def _is_simple(case: WriterCase) -> bool:
    """A Yes or No in the middle of an answer would not say which part it belongs to."""
    return (
        len(case.sources) == 1
        and not case.earlier
        and len(case.question) <= _LONGEST_QUESTION
        and 0 < len(case.answer) <= _LONGEST_ANSWER
        and not case.answer.startswith(("Yes", "No"))
    )
