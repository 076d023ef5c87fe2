"""Cuts a document into passages that follow its structure and fit the embedding model."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, groupby, repeat
from typing import Protocol

from tabside.errors import TabsideError
from tabside.text.document import Document, Layout, Section
from tabside.text.passage import BULLET, Passage, Sentence, SentenceKind, opening_words
from tabside.text.sentences import split_sentences

MAX_TOKENS = 400
OVERLAP_TOKENS = 40
CONTEXT_TOKENS = 64
# Blocks are joined up to this size. A passage about one thing is found more often, and is
# quicker to judge, than a full one about several.
_TARGET_TOKENS = 160
# A section of up to this size is not cut at all, since it can be shown whole as an answer.
_WHOLE_TOKENS = 256
# Cutting inside a word can add tokens on either side of the cut.
_CUT_SLACK = 8
_WINDOW_CHARACTERS = 20_000


class TooLongError(TabsideError):
    pass


class Tokenizer(Protocol):
    @property
    def passage_room(self) -> int: ...
    def count_tokens(self, texts: Sequence[str]) -> list[int]: ...
    def token_spans(self, text: str) -> list[tuple[int, int]]: ...


@dataclass(frozen=True, slots=True)
class _Piece:
    """A sentence with the white space that follows it."""

    text: str
    kind: SentenceKind
    block: int
    layout: Layout = field(default_factory=Layout)
    repeated: bool = False
    tokens: int = 0
    quotable: bool = True


def chunk(document: Document, tokenizer: Tokenizer) -> list[Passage]:
    """The document's passages, in order. All of its text is in at least one."""
    passages = []
    sections, openings = document.sections, set[str]()
    for section, following in zip(sections, (*sections[1:], None), strict=False):
        if not section.blocks and following and _is_under(following, section):
            continue
        context = _context((document.title, *section.headings), tokenizer)
        room = min(MAX_TOKENS, tokenizer.passage_room - CONTEXT_TOKENS - _CUT_SLACK)
        pieces = list(_mark_repeats(_pieces(section, document.lang), openings))
        pieces = list(_cut_to_fit(pieces, room, tokenizer))
        whole = pieces and _size(pieces) <= min(room, _WHOLE_TOKENS)
        for group in [pieces] if whole else _groups(pieces, room, tokenizer):
            passages.append(_passage(group, context, section))
    _check_limit(passages, tokenizer)
    return passages


def _is_under(inner: Section, outer: Section) -> bool:
    return inner.headings[: len(outer.headings)] == outer.headings


def _context(path: tuple[str, ...], tokenizer: Tokenizer) -> str:
    """The title and headings. When they are too long, the ones in the middle go first."""
    parts = list(dict.fromkeys(part[:_WINDOW_CHARACTERS] for part in path if part))
    while len(spans := tokenizer.token_spans(text := " › ".join(parts))) > CONTEXT_TOKENS:
        if len(parts) <= 2:
            return text[: spans[CONTEXT_TOKENS - _CUT_SLACK][0]].rstrip() + "…"
        del parts[1]
    return text


def whole_section(section: Section, lang: str) -> Passage:
    """The section as one passage, however long."""
    return _passage(list(_pieces(section, lang)), "", section)


def _pieces(section: Section, lang: str) -> Iterator[_Piece]:
    if section.headings:
        yield from (_Piece(part, "heading", 0) for part in _windows(section.headings[-1] + "\n"))
    for number, block in enumerate(section.blocks, 1):
        layouts = chain(block.layouts, repeat(Layout()))
        if block.kind == "code":
            layout, listing = next(layouts), "\n".join(block.lines) + "\n"
            yield from (_Piece(part, "code", number, layout) for part in _windows(listing))
            continue
        for line, layout in zip(block.lines, layouts, strict=False):
            parts = _windows(line)
            if len(parts) > 1:
                layout = replace(layout, cells=())
            if block.kind != "table":
                parts = [each for part in parts for each in split_sentences(part, lang) or [part]]
            parts[0] = (BULLET if block.kind == "list" else "") + parts[0]
            parts[-1] = parts[-1].rstrip() + "\n"
            yield from (_Piece(part, block.kind, number, layout) for part in parts)


def _windows(text: str) -> list[str]:
    """Splits a very long text, since a tokenizer uses hundreds of bytes for each character."""
    parts, begin = [], 0
    while (limit := begin + _WINDOW_CHARACTERS) < len(text):
        end = _break_between(text, limit - _WINDOW_CHARACTERS // 2, limit)
        parts.append(text[begin:end])
        begin = end
    return [*parts, text[begin:]]


def _break_between(text: str, start: int, limit: int) -> int:
    """The position after the last newline in the range, or else after the last space."""
    return text.rfind("\n", start, limit) + 1 or text.rfind(" ", start, limit) + 1 or limit


def _mark_repeats(pieces: Iterator[_Piece], seen: set[str]) -> Iterator[_Piece]:
    for piece in pieces:
        words = opening_words(piece.text).casefold()
        yield replace(piece, repeated=True) if words in seen else piece
        seen.add(words)


def _cut_to_fit(pieces: list[_Piece], room: int, tokenizer: Tokenizer) -> Iterator[_Piece]:
    """The pieces with their sizes, cut wherever one would not fit a passage after its overlap."""
    max_tokens = room - OVERLAP_TOKENS - _CUT_SLACK
    for piece, size in zip(pieces, tokenizer.count_tokens([p.text for p in pieces]), strict=True):
        if size <= max_tokens:
            yield replace(piece, tokens=size)
            continue
        parts = _cut(piece.text, max_tokens - _CUT_SLACK, tokenizer)
        for part, tokens in zip(parts, tokenizer.count_tokens(parts), strict=True):
            # Part of a row cannot be drawn as cells.
            yield replace(piece, text=part, tokens=tokens, layout=replace(piece.layout, cells=()))


def _cut(text: str, max_tokens: int, tokenizer: Tokenizer) -> list[str]:
    """Parts of at most `max_tokens`, ending at a line or a word where there is one."""
    starts = [start for start, _ in tokenizer.token_spans(text)]
    parts, begin, token = [], 0, 0
    while token + max_tokens < len(starts):
        end = _break_between(text, starts[token + max_tokens // 2], starts[token + max_tokens])
        parts.append(text[begin:end])
        begin = end
        while starts[token] < end:
            token += 1
    return [*parts, text[begin:]]


def _groups(pieces: list[_Piece], room: int, tokenizer: Tokenizer) -> Iterator[list[_Piece]]:
    group: list[_Piece] = []
    for _, members in groupby(pieces, key=lambda piece: piece.block):
        block = list(members)
        if group and _starts_new_passage(group, block, room):
            yield group
            group = []
        for piece in block:
            if _size(group) + piece.tokens > room:
                yield group
                group = _overlap(group, piece, tokenizer)
            group.append(piece)
    if group:
        yield group


def _starts_new_passage(group: list[_Piece], block: list[_Piece], room: int) -> bool:
    """Numbered steps stay in one passage, and so do a block and the paragraph introducing it."""
    last = group[-1]
    if last.kind == "heading":
        return False
    introduced = last.kind == "paragraph" and (
        block[0].kind != "paragraph" or last.text.rstrip().endswith((":", "?", "：", "？"))
    )
    if introduced and _size(block) > room:
        return False
    in_steps = any(piece.layout.number for piece in group) and (
        block[0].kind != "paragraph" or last.kind == "list"
    )
    return _size(group) + _size(block) > (room if introduced or in_steps else _TARGET_TOKENS)


def _overlap(group: list[_Piece], following: _Piece, tokenizer: Tokenizer) -> list[_Piece]:
    """The end of a passage that is repeated at the start of the next, when a block is split."""
    tail: list[_Piece] = []
    for piece in reversed(group):
        if piece.block != following.block or _size(tail) + piece.tokens > OVERLAP_TOKENS:
            break
        tail.insert(0, piece)
    last = group[-1]
    if tail or last.block != following.block or last.kind == "table":
        return tail
    start = tokenizer.token_spans(last.text)[-OVERLAP_TOKENS][0]
    text = last.text[last.text.find(" ", start, start + 30) + 1 or start :]
    return [replace(last, text=text, tokens=tokenizer.count_tokens([text])[0], quotable=False)]


def _size(pieces: list[_Piece]) -> int:
    return sum(piece.tokens for piece in pieces)


def _passage(pieces: list[_Piece], context: str, section: Section) -> Passage:
    text, sentences = "", []
    for piece in pieces:
        if piece.quotable and (length := len(piece.text.rstrip())):
            span = len(text), len(text) + length
            sentences.append(Sentence(*span, piece.kind, piece.block, piece.layout, piece.repeated))
        text += piece.text
    heading = section.headings[-1] if section.headings else ""
    return Passage(context, heading, section.anchor, text.rstrip(), tuple(sentences))


def _check_limit(passages: list[Passage], tokenizer: Tokenizer) -> None:
    longest = max(tokenizer.count_tokens([p.with_context for p in passages]), default=0)
    if longest > tokenizer.passage_room:
        raise TooLongError(
            f"a passage has {longest} tokens, and the model takes {tokenizer.passage_room}"
        )
