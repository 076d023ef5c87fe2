"""Studio by hand."""

import json
import struct
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow


@pytest.fixture
def studio(open_studio, example_server):
    return open_studio(example_server.url)


def test_drag_resize_and_rotate_are_one_undo_step_each(studio, page):
    studio.drag(studio.point(200, 150), studio.point(300, 250))
    assert (studio.star["x"], studio.star["y"]) == pytest.approx((300, 250), abs=1)
    studio.drag(studio.handle("se"), studio.point(400, 350))
    assert (studio.star["width"], studio.star["x"]) == pytest.approx((150, 325), abs=2)
    studio.drag(studio.handle("turn"), studio.point(600, 275))
    assert studio.star["rotation"] == 90
    for _ in range(3):
        page.keyboard.press("Control+z")
    assert (studio.star["x"], studio.star["width"], studio.star["rotation"]) == (200, 100, 0)
    expect(studio.button("Undo")).to_be_disabled()
    studio.button("Redo").click()
    assert studio.star["x"] == pytest.approx(300, abs=1)


def test_the_keyboard_does_it_all(studio, page):
    page.get_by_role("application").focus()
    for key in ("n", "Shift+ArrowRight", "ArrowUp", "+", "]", "Control+d", "Delete"):
        page.keyboard.press(key)
    assert [studio.star[key] for key in ("x", "y", "width", "rotation")] == [210, 149, 110, 15]
    for key in ("n", "n", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_label("Text on the canvas")).to_be_focused()
    page.keyboard.type("<b>Open</b> & free\n")
    assert [item.get("text") for item in studio.scene["items"]] == [None, "<b>Open</b> & free"]
    expect(page.locator(".picture")).to_contain_text("<b>Open</b>")


def test_a_finger_drags_on_a_phone(studio, page):
    page.set_viewport_size({"width": 360, "height": 640})
    page.wait_for_function("document.querySelector('.canvas').clientWidth < 360")
    touch = page.context.new_cdp_session(page)
    for kind, points in (("Start", [(200, 150)]), ("Move", [(600, 200)]), ("End", [])):
        fingers = [dict(zip("xy", studio.point(*point), strict=True)) for point in points]
        touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": fingers})
    assert studio.star["x"] == pytest.approx(600, abs=4)
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_properties_and_new_shapes_survive_a_reload(studio, page):
    studio.button("Add polygon").click()
    page.get_by_label("Sides").fill("7")
    page.get_by_label("Animation", exact=False).last.select_option("wobble")
    studio.button("Outline").click()
    studio.button("Canvas").click()
    studio.button("Waves").click()
    before = studio.scene
    assert (before["items"][-1]["sides"], before["items"][-1]["animation"]) == (7, "wobble")
    assert before["generator"] == "waves"
    page.reload()
    assert studio.scene == before


def test_a_saved_file_opens_whole(studio, page):
    saved, before = studio.download("Save"), studio.scene
    assert json.loads(saved)["version"] == 1
    studio.menu("New poster")
    studio.open_file(b"\xef\xbb\xbf" + saved.replace(b"\n", b"\r\n"))
    expect(page.get_by_role("status")).to_contain_text("Opened")
    assert studio.scene == before


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "It is empty"),
        (b'{"items": [', "It is not JSON"),
        (b'{"items": [], "note": "caf\xe9"}', "not text in UTF-8"),
        (b'{"version": 2, "items": []}', "It is version 2"),
        (b'{"items": [{"id": "a", "type": "blob"}]}', 'Item 1: "type" must be one of'),
    ],
)
def test_a_bad_file_is_refused_and_the_scene_kept(studio, page, content, cause):
    before = studio.scene
    studio.open_file(content)
    expect(page.get_by_role("status")).to_contain_text(cause)
    assert studio.scene == before


def test_exports(studio):
    assert struct.unpack(">II", studio.download("Export PNG")[16:24]) == (1600, 1200)
    svg = ElementTree.fromstring(studio.download("Export animated SVG"))
    assert svg.find(".//{*}animateTransform") is not None
    assert svg.find(".//{*}text").text == "Sale"


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing(studio, page, scheme):
    page.emulate_media(color_scheme=scheme)
    assert studio.violations() == []
    studio.button("Sale").click()
    assert studio.violations() == []
    page.get_by_role("tab", name="Assistant").click()
    studio.button("Connect").click()
    assert studio.violations() == []
