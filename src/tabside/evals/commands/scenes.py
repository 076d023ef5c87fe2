"""Whether a command left a scene as expected."""

import colorsys
from typing import Any

from pydantic import BaseModel, ConfigDict

Fields = dict[str, Any]

_WIDTH, _HEIGHT = 800, 600
_DEFAULTS = {"rotation": 0, "opacity": 1, "animation": "none"}
_COMPARED = ("type", "x", "y", "width", "height", "color", "text", *_DEFAULTS)
_HUES = {45: "orange", 70: "yellow", 165: "green", 195: "cyan", 255: "blue", 310: "purple"}


class SceneExpectation(BaseModel):
    """The expected changes. Anything that is not named here must stay as it was."""

    model_config = ConfigDict(extra="forbid")

    created: list[Fields] = []
    changed: dict[str, Fields] = {}
    deleted: list[str] = []
    background: Any = None
    generator: Any = None
    front: str | None = None
    back: str | None = None


def scene_faults(expect: SceneExpectation, before: Fields, after: Fields) -> list[str]:
    old = {item["id"]: _DEFAULTS | item for item in before["items"]}
    new = {item["id"]: _DEFAULTS | item for item in after["items"]}
    canvas = {
        "background": before.get("background", "#FFFFFF"),
        "generator": before.get("generator"),
    }
    named = expect.model_dump(include=set(canvas), exclude_unset=True)
    faults = [f"{name} is {after[name]}" for name in _unmet(canvas | named, after)]

    for id, item in old.items():
        if (id in expect.deleted) == (id in new):
            faults.append(f"{id} {'is still there' if id in new else 'is gone'}")
        elif id in new:
            wanted = {name: item.get(name) for name in _COMPARED} | expect.changed.get(id, {})
            faults += [f"{id}'s {name} is {new[id].get(name)}" for name in _unmet(wanted, new[id])]

    created = [item for id, item in new.items() if id not in old]
    placed = all(0 <= item["x"] <= _WIDTH and 0 <= item["y"] <= _HEIGHT for item in created)
    if len(created) != len(expect.created):
        faults.append(f"{len(created)} new items, not {len(expect.created)}")
    elif not (placed and _can_match_all(expect.created, created)):
        faults.append("the new items are not as expected")

    order = [id for id in old if id in new and id not in (expect.front, expect.back)]
    order = [id for id in (expect.back, *order, expect.front) if id]
    if [id for id in new if id in old] != order:
        faults.append("the order is not as expected")
    return faults


def _can_match_all(conditions: list[Fields], items: list[Fields]) -> bool:
    """Whether each condition can be given an item of its own."""
    holder: dict[int, int] = {}

    def place(condition: int, tried: set[int]) -> bool:
        for at, item in enumerate(items):
            if at not in tried and not _unmet(conditions[condition], item):
                tried.add(at)
                if at not in holder or place(holder[at], tried):
                    holder[at] = condition
                    return True
        return False

    return all(place(condition, set()) for condition in range(len(conditions)))


def _unmet(conditions: Fields, actual: Fields) -> list[str]:
    return [name for name, each in conditions.items() if not _meets(name, each, actual.get(name))]


def _meets(name: str, condition: Any, value: Any) -> bool:
    if isinstance(condition, list):
        return any(_meets(name, each, value) for each in condition)
    if isinstance(condition, dict):
        if not isinstance(value, int | float):
            return not condition
        return bool(condition.get("min", value) <= value <= condition.get("max", value))
    if isinstance(condition, str) and isinstance(value, str):
        if name in ("color", "background") and not condition.startswith("#"):
            return condition == _color_name(value)
        return condition.strip().casefold() == value.strip().casefold()
    return bool(condition == value)


def _color_name(color: str) -> str:
    turn, saturation, value = colorsys.rgb_to_hsv(*(n / 255 for n in bytes.fromhex(color[1:])))
    hue = turn * 360
    if value < 0.18:
        return "black"
    if saturation < 0.12:
        return "white" if value > 0.9 else "gray"
    if hue < 15 or hue >= 345:
        return "pink" if saturation < 0.45 else "red"
    if hue < 45 and value < 0.7:
        return "brown"
    return next((name for end, name in _HUES.items() if hue < end), "pink")
