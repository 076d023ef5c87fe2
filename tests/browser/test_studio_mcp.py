"""An open Studio tab, operated by the official MCP client."""

from contextlib import ExitStack

import pytest
from anyio.from_thread import start_blocking_portal
from playwright.sync_api import expect

pytestmark = pytest.mark.slow


@pytest.fixture
def pair(open_studio, example_server, page):
    """Returns Studio, and a function that calls a tool in it."""
    with start_blocking_portal() as portal, ExitStack() as stack:

        def pair(transport="http"):
            studio = open_studio(example_server.url)
            studio.button("Connect").click()
            expect(page.locator(".code")).to_contain_text("-")
            connecting = portal.wrap_async_context_manager(example_server.mcp_client(transport))
            client = stack.enter_context(connecting)

            def call(name, **arguments):
                result = portal.call(client.call_tool, name, arguments)
                assert result.is_error == (result.structured_content is None)
                return (
                    result.content[0].text
                    if result.is_error
                    else result.structured_content["result"]
                )

            assert call("pair_studio", code=page.locator(".code").inner_text()) == studio.scene
            studio.button("Done").click()
            return studio, call

        yield pair


@pytest.mark.parametrize("transport", ["http", "legacy http", "stdio"])
def test_a_paired_client_edits_the_open_scene(pair, transport):
    studio, call = pair(transport)
    assert call("recolor", item="item_1", color="#123456") == "Made the star #123456."
    assert studio.star["color"] == "#123456"
    assert "I can’t find “circle”" in call("delete", item="circle")
    studio.button("Undo").click()
    assert call("read_scene") == studio.scene
    assert studio.star["color"] == "#F1C40F"

    studio.button("Connected").click()
    studio.button("Disconnect").click()
    assert "choose Connect" in call("clear")


@pytest.mark.parametrize("transport", ["http", "legacy http"])
def test_another_client_on_the_same_address_is_not_paired(pair, example_server, transport):
    async def read_scene():
        async with example_server.mcp_client(transport) as stranger:
            return await stranger.call_tool("read_scene", {})

    pair(transport)
    with start_blocking_portal() as portal:
        assert "No Studio tab is paired" in portal.call(read_scene).content[0].text


def test_each_tool_does_what_it_says(pair):
    studio, call = pair()

    def star_after(name, **arguments):
        call(name, item="item_1", **arguments)
        return studio.star

    assert star_after("move", direction="right", pixels=25)["x"] == 225
    assert star_after("move_to", place="bottom")["y"] == 518
    assert star_after("move_to", x=10, y=20)["x"] == 10
    assert star_after("place_beside", side="above", other="Sale")["y"] == 300
    assert star_after("align", edge="left", other="Sale")["x"] == 300
    assert star_after("resize", change="double")["height"] == 200
    assert star_after("resize", width=80)["height"] == 80
    assert star_after("rotate", degrees=-30)["rotation"] == 330
    assert star_after("opacity", percent=30)["opacity"] == 0.3
    assert star_after("animate", animation="spin")["animation"] == "rotate"
    assert star_after("style", stroke="black", stroke_width=9)["strokeWidth"] == 9
    call("reorder", item="star", to="front")
    call("set_text", item="title", text="Fair")
    call("duplicate", item="Fair")
    call("delete", item="item_2")
    call("add", shape="square", count=3, place="top")
    call("add_text", text="Hello")
    call("add_polygon", points=[[0, 0], [100, 0], [50, 100]])
    call("add_path", path="M0 0L100 100")
    assert "SVG path data" in call("add_path", path="M0 0<script>")
    call("background", color="navy")
    call("backdrop", pattern="bokeh")
    scene = studio.scene
    kinds = [item.get("text", item["type"]) for item in scene["items"]]
    assert kinds == ["star", "Fair", *["rectangle"] * 3, "Hello", "polygon", "path"]
    assert (scene["background"], scene["generator"]) == ("#14215C", "bokeh")
    call("clear")
    call("undo")
    assert studio.scene == scene
    call("redo")
    assert studio.scene["items"] == []
    with studio.page.expect_download() as download:
        call("export", format="svg")
    assert download.value.suggested_filename == "poster.svg"


def test_a_frozen_tab_fails_the_call_and_does_not_run_it_later(pair, page):
    _, call = pair()
    debugger = page.context.new_cdp_session(page)
    debugger.send("Debugger.enable")
    debugger.send("Debugger.pause")
    assert "frozen or closed" in call("clear")
    debugger.send("Debugger.resume")
    assert len(call("read_scene")["items"]) == 2


def test_the_browsers_own_agent_gets_the_same_tools(open_studio, example_server, page):
    studio = open_studio(example_server.url)
    page.evaluate("""async () => {
        const tools = await document.modelContext.getTools();
        const rotate = tools.find(({name}) => name === "rotate");
        await document.modelContext.executeTool(rotate, {item: "star", degrees: 10});
    }""")
    assert studio.star["rotation"] == 10
