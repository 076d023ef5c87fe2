import pytest

from tabside import TabsideError
from tabside.evals.commands.cases import CommandCase, read_commands

STAR = {"id": "a", "type": "star", "x": 9, "y": 9, "width": 9, "height": 9, "color": "#F1C40F"}
HEART = STAR | {"id": "b", "type": "heart", "color": "#E53935"}
NEW = STAR | {"id": "c"}
SCENE = {"background": "#FFFFFF", "generator": None, "items": [STAR, HEART]}
TIMER = {
    "name": "start_timer",
    "description": "Start a timer.",
    "parameters": {
        "type": "dict",
        "properties": {"minutes": {"type": "float"}, "label": {"type": "string"}},
        "required": ["minutes"],
    },
}


@pytest.mark.parametrize(
    ("expect", "after", "right"),
    [
        ({}, {"selected": "a"}, True),
        ({}, {"items": [HEART, STAR]}, False),
        ({}, {"generator": "grid"}, False),
        ({"front": "a"}, {"items": [HEART, STAR]}, True),
        ({"deleted": ["a"]}, {"items": [HEART]}, True),
        ({"deleted": ["a"]}, {"items": []}, False),
        ({"background": "brown"}, {"background": "#8A5326"}, True),
        ({"background": "orange"}, {"background": "#8A5326"}, False),
        ({"changed": {"a": {"x": {"min": 10}}}}, {"items": [STAR | {"x": 10}, HEART]}, True),
        ({"changed": {"a": {"x": {}}}}, {"items": [STAR | {"y": 10}, HEART]}, False),
        ({"created": [{"color": ["red", "yellow"]}]}, {"items": [STAR, HEART, NEW]}, True),
        ({"created": [{}]}, {"items": [STAR, HEART, NEW | {"x": 801}]}, False),
        (
            {"created": [{}, {"type": "star"}]},
            {"items": [STAR, HEART, NEW, HEART | {"id": "d"}]},
            True,
        ),
    ],
)
def test_a_scene_is_right_if_only_what_was_expected_changed(expect, after, right):
    command = CommandCase(line=1, say="", scene=SCENE, expect=expect)
    assert (command.faults({"scene": SCENE | after}) == []) == right


@pytest.mark.parametrize(
    ("arguments", "right"),
    [
        ({"minutes": 5}, True),
        ({"minutes": 5.0, "label": "soft-boiled EGG"}, True),
        ({"minutes": 5, "label": "tea"}, False),
        ({"label": "soft boiled egg"}, False),
    ],
)
def test_a_call_is_right_if_each_argument_has_an_accepted_value(arguments, right):
    expect = [{"start_timer": {"minutes": [5], "label": ["soft boiled egg", ""]}}]
    command = CommandCase(line=1, say="", tools=[TIMER], expect=expect)
    calls = [{"name": "start_timer", "arguments": arguments}]
    assert (command.faults({"calls": calls}) == []) == right


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({}, "line 1: A command needs either"),
        ({"scene": SCENE, "expect": {"removed": []}}, "line 1: expect: removed"),
        ({"tools": [{}]}, "line 1: Each tool must"),
    ],
)
def test_a_bad_row_is_named(evaluate, row, cause):
    with pytest.raises(TabsideError, match=cause):
        evaluate(questions=[{"say": "go"} | row])


def test_a_broken_line_after_a_good_one_is_named(tmp_path):
    file = tmp_path / "commands.jsonl"
    file.write_text('{"say": "go", "scene": {"items": []}}\n{"say": "stop",}\n')
    with pytest.raises(TabsideError, match="line 2: not valid JSON"):
        read_commands(file)


@pytest.mark.slow
def test_commands_are_given_in_a_browser(evaluate, llama_server, monkeypatch, tmp_path):
    cloud = {"URL": llama_server.url, "MODEL": "smollm2", "KEY": "sesame", "KIND": "llama.cpp"}
    for name, value in cloud.items():
        monkeypatch.setenv(f"TABSIDE_CLOUD_{name}", str(value))
    rows = [
        {"say": "delete the heart", "scene": SCENE, "expect": {"deleted": ["b"]}},
        {"say": "delete the <star>", "scene": SCENE, "expect": {}},
        {"say": "start a timer for 5 minutes", "tools": [TIMER], "kind": "unjudged"},
    ]
    figures = evaluate("--tier", "cloud", "--json", "--report", "r.html", questions=rows)
    assert (figures["all"]["correct"], figures["all"]["no_call"]) == (0.5, 0)
    report = (tmp_path / "r.html").read_text()
    assert "delete the &lt;star&gt;" in report
    assert "a is gone" in report
    assert "start_timer(minutes=5" in report
