"""Draws what a training pass shows the verifier, from its own rows and from the writer's."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from tabside.models.claims import HEADING, Claim
from tabside.text.sentences import split_sentences
from tabside.tuning.verifier.alter import flipped, spliced, swapped
from tabside.tuning.verifier.rows import Item, LabelledClaim
from tabside.tuning.writer.mining import Section, WriterCase

# The chances that a supported sentence is also shown in each of these ways.
_FLIPPED, _SWAPPED, _SUPPORT_REMOVED = 0.7, 0.3, 0.2
_SPLICED, _SOURCE_REMOVED, _COPIED = 0.12, 0.06, 0.04
_BARE_WORDS = 2


class Example(NamedTuple):
    """If it is unsupported, at least one of its claims is, and which one is not known."""

    claims: list[Claim]
    supported: bool
    support: tuple[int, ...] | None = None


def from_item(item: Item, random: Random | None) -> Iterator[Example]:
    """Without `random`, only the sentences as they were written."""
    for answer in item.answers:
        claims = claims_in([each.text for each in answer], item.question, item.evidence)
        for claim, label in zip(claims, answer, strict=True):
            yield Example([claim], label.supported, label.support)
            if random and label.support:
                yield from _altered(claim, random)
                if random.random() < _SUPPORT_REMOVED:
                    yield Example([_without_support(claim, label)], False)


def from_case(case: WriterCase, random: Random, altered: bool = True) -> Iterator[Example]:
    if not case.answer:
        return
    others = random.sample(case.distractors, min(random.randint(0, 1), len(case.distractors)))
    sections = random.sample(every := [*case.sources, *others], len(every))
    question, evidence = case.rewritten or case.question, evidence_in(sections)
    right = [sentences_in(answer) for answer in (case.answer, *case.right_answers)]
    for sentences in right:
        for claim in claims_in(sentences, question, evidence):
            yield Example([claim], True)
            yield from _altered(claim, random) if altered else ()
    known = {sentence for sentences in right for sentence in sentences}
    for answer in case.wrong_answers:
        claims = claims_in(sentences_in(answer), question, evidence)
        if unknown := [claim for claim in claims if claim.text not in known]:
            yield Example(unknown, False)
    if altered and case.distractors and random.random() < _SOURCE_REMOVED:
        yield Example(claims_in(right[0], question, evidence_in(case.distractors[-1:])), False)
    at = random.randrange(len(evidence))
    if altered and random.random() < _COPIED and not evidence[at].startswith(HEADING):
        yield Example([Claim(text=evidence[at], context=question, evidence=evidence)], True, (at,))


def claims_in(sentences: list[str], question: str, evidence: list[str]) -> list[Claim]:
    contexts = [question, *(f"{question} {before}" for before in sentences)]
    return [
        Claim(text=text, context=context, evidence=evidence)
        for text, context in zip(sentences, contexts, strict=False)
    ]


def _altered(claim: Claim, random: Random) -> Iterator[Example]:
    text, evidence = claim.text, claim.evidence
    for altered in (
        random.random() < _FLIPPED and flipped(text),
        random.random() < _SWAPPED and swapped(text, evidence, random),
        random.random() < _SPLICED and spliced(text, evidence, random),
    ):
        if altered:
            yield Example([claim.model_copy(update={"text": altered})], False)


def _without_support(claim: Claim, label: LabelledClaim) -> Claim:
    rest = [part for at, part in enumerate(claim.evidence) if at not in (label.support or ())]
    return claim.model_copy(update={"evidence": rest})


def sentences_in(answer: str) -> list[str]:
    """A bare Yes or No is checked with the sentence that explains it."""
    first, *rest = [sentence.strip() for sentence in split_sentences(answer, "en")]
    if rest and len(first.split()) <= _BARE_WORDS:
        return [f"{first} {rest[0]}", *rest[1:]]
    return [first, *rest]


def evidence_in(sections: Sequence[Section]) -> list[str]:
    parts = []
    for section in sections:
        lines = (s for line in section.text.splitlines() for s in split_sentences(line, "en"))
        parts += [HEADING + section.heading, *filter(None, map(str.strip, lines))]
    return parts
