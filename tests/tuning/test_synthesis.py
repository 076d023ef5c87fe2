"""From phrasings to commands and their calls, before any is run."""

from itertools import islice
from random import Random
from typing import Literal

import pytest

from tabside import Ref, TabsideError, Vocabulary, tool
from tabside.tuning.actions.phrasings import read_phrasings
from tabside.tuning.actions.synthesis import Synthesiser, hold_out
from tabside.tuning.actions.utterance import Thing
from tabside.tuning.noise import Piece, add_typing_noise


@tool()
def paint(item: Ref, color: Literal["red", "blue"], coats: int = 1) -> None:
    """Paint a thing."""


@tool(creates=True)
def write(text: str) -> None:
    """Write some words."""


SCHEMAS = {each["name"]: each["inputSchema"] for each in Vocabulary([paint, write]).mcp_listing()}
THINGS = [
    Thing.of({"id": "a", "kind": "door", "hints": {"left": 0.9, "right": 0.1}}),
    Thing.of({"id": "b", "kind": "sign", "label": "Way out"}),
]
WORDS = """
[lists]
thing = "the {@side} {@kind}"
named = "{@label}"
text = "Où ça"
[tables]
color = {red = "red|ruby"}
kind = {door = "door"}
side = {left = "left", right = "right"}
"""


@pytest.fixture
def read(tmp_path):
    def read(commands, words=WORDS, encoding="utf-8", newline="\n"):
        file = tmp_path / "phrasings.toml"
        file.write_text(f"{words}\n[commands]\n{commands}\n", encoding, newline=newline)
        return read_phrasings([file], SCHEMAS)

    return read


def drafts(languages, count=60, seed=0):
    synthesiser = Synthesiser(SCHEMAS, [THINGS], ["word"], Random(seed))
    return list(islice(synthesiser.drafts(languages), count))


@pytest.mark.parametrize(
    ("template", "calls", "meant"),
    [
        ("dye {item} {color}", [{"item": "left door", "color": "red"}], ["a"]),
        ("dye {item:named} {color}", [{"item": "b", "color": "red"}], ["b"]),
        ("blue{color=blue} twice{coats=2}", [{"item": "it", "color": "blue", "coats": 2}], []),
        (
            "dye this and @paint({item}) {color}",
            [{"item": "it", "color": "red"}, {"item": "left door", "color": "red"}],
            ["a"],
        ),
    ],
)
def test_a_phrasing_sets_its_calls(read, template, calls, meant):
    for draft in drafts(read(f'paint = "{template}"')):
        assert ([call["arguments"] for call in draft.calls], draft.meant) == (calls, meant)


def test_noise_spares_text_that_is_copied():
    pieces = [Piece("please write "), Piece("Où ça Monsieur", exact=True)]
    commands = {add_typing_noise(pieces, Random(seed)) for seed in range(300)}
    assert all(command.removesuffix(".").endswith(" Où ça Monsieur") for command in commands)
    assert any(not command.lower().startswith("please write") for command in commands)


def test_a_seed_fixes_the_commands(read):
    languages = read('paint = "(dye|make) {item} {color}"\nwrite = "write {text}"')
    assert drafts(languages) == drafts(languages) != drafts(languages, seed=1)


def test_held_out_phrasings_are_never_taught(read):
    lines = "\n".join(f"say{n} {{text}}" for n in range(40))
    taught, held = hold_out(read(f"write = '''\n2* put {{text}}\n{lines}'''"), Random(0))
    learnt, tested = ({draft.where for draft in drafts(each, 900)} for each in (taught, held))
    assert (len(learnt), len(tested), learnt & tested) == (39, 2, set())


def test_a_file_from_notepad_reads_the_same(read):
    commands = "write = '''\nwrite {text}\n\n  put {text}  \n'''"
    assert read(commands, encoding="utf-8-sig", newline="\r\n") == read(commands)


@pytest.mark.parametrize(
    ("commands", "cause"),
    [
        ('write = "(write {text}"', r"write, “\(write \{text\}”: a bracket"),
        ('erase = "erase it"', "there is no tool erase"),
        ('write = "write {txet}"', "no tool has the argument txet"),
        ('write = "write <what>"', "there is no list or table what"),
        ('write = "write <label>"', "there is no list or table label"),
        ('paint = "dye {@label} {color}"', "belongs in a list such as thing"),
        ('paint = "dye {item:side} {color}"', "dye .*there is no list side"),
        ('write = "{text}"\n[tables.size]\nbig = ""', "size: the row big is empty"),
        ("write = 3", "commands.write: Input should be a valid string"),
        ("write = ", "is not TOML"),
        ("", r"no \[commands\]"),
    ],
)
def test_a_fault_is_named(read, commands, cause):
    with pytest.raises(TabsideError, match=cause):
        drafts(read(commands))


def test_a_name_may_be_a_reference_in_one_tool_and_text_in_another(tmp_path):
    @tool(creates=True)
    def stock(item: str) -> None:
        """Stock something new."""

    schemas = SCHEMAS | {"stock": Vocabulary([stock]).mcp_listing()[0]["inputSchema"]}
    (file := tmp_path / "phrasings.toml").write_text(
        f'{WORDS}\n[commands]\nstock = "stock {{item:text}}"', "utf-8"
    )
    synthesiser = Synthesiser(schemas, [THINGS], [], Random(0))
    draft = next(synthesiser.drafts(read_phrasings([file], schemas)))
    assert draft.calls == [{"name": "stock", "arguments": {"item": "Où ça"}}]


def test_a_list_that_holds_itself_is_refused(read):
    with pytest.raises(TabsideError, match="The list text leads back to itself"):
        read('write = "{text}"', '[lists]\ntext = "very <text>"')
