"""The panel as a visitor meets it, with quotes alone."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow

HOURS = "What are your opening hours?"
OFF_TOPIC = "Who won the 1998 World Cup?"


def alter_replies(page, **changes):
    """Stands in for a server with other content, by changing the real server's replies."""
    page.route("**/ask", lambda route: route.fulfill(json=route.fetch().json() | changes))


def test_a_quote_names_its_tier_and_opens_its_source(visit, example_server):
    widget = visit(example_server)
    reply = widget.ask(HOURS)
    source = reply["sources"][0]
    expect(widget.last).to_contain_text("Quoted from this site")
    expect(widget.panel.get_by_role("status")).to_contain_text(reply["text"])
    expect(widget.last.get_by_role("link").first).to_have_attribute("href", source["url"])
    widget.button("Show the source’s text").first.click()
    expect(widget.last.get_by_role("blockquote")).to_have_text(source["text"])
    widget.button("Start over").click()
    expect(widget.exchanges).to_have_count(0)
    expect(widget.field).to_be_focused()


def test_markup_stays_text_and_only_web_addresses_are_linked(page, visit, example_server):
    markup = "<img src=x onerror=alert(1)>\n  <b>second</b> line"
    source = {"url": "javascript:alert(1)", "title": markup, "section": "", "text": markup}
    span = {"text": markup, "marked": True}
    blocks = [
        {"kind": "paragraph", "source": 0, "spans": [span]},
        {"kind": "list", "source": 0, "items": [{"spans": [span], "depth": 0, "number": 1}]},
        {"kind": "table", "source": 0, "head": [markup], "rows": [[span]]},
        {"kind": "code", "source": 0, "text": markup, "language": "html", "marked": False},
    ]
    reply = {"status": "answered", "intent": "question", "tier": "device", "text": markup}
    alter_replies(page, **reply, blocks=blocks, sources=[source], nearest=[])
    widget = visit(example_server)
    widget.ask(markup)
    widget.button("Show the source’s text").click()
    expect(widget.last.locator(".hljs-tag").first).to_be_visible()
    shown = widget.last.locator(".question, .answer-text, mark, th, code, blockquote")
    assert shown.all_text_contents() == [markup] * 8
    expect(widget.last.locator("img, a")).to_have_count(0)


def test_no_answer_shows_the_nearest_sections_and_the_contact(page, visit, example_server):
    widget = visit(example_server)
    nearest = widget.ask("Do you offer a discount for astronauts?")["nearest"]
    expect(widget.last).to_contain_text("couldn’t find a sure answer")
    widget.last.get_by_role("button", expanded=False).first.click()
    expect(widget.last.locator(".quote")).to_be_visible()
    expect(widget.last.get_by_role("link").first).to_have_attribute("href", nearest[0]["url"])
    for contact, links in {
        "help@shop.example": ["mailto:help@shop.example"],
        "+34 (555) 010-199": ["tel:+34555010199"],
        "https://shop.example/contact": ["https://shop.example/contact"],
        "Ask at the front desk": [],
        "javascript:alert(1)": [],
    }.items():
        alter_replies(page, contact=contact)
        widget.ask(OFF_TOPIC)
        shown = widget.last.locator(".contact")
        expect(shown).to_contain_text(contact)
        assert [link.get_attribute("href") for link in shown.locator("a").all()] == links


@pytest.mark.parametrize(
    ("status", "message"),
    [(429, "Wait a moment"), (503, "getting ready"), (502, "our side"), (None, "connection")],
)
def test_an_injected_server_fault_can_be_retried(page, visit, example_server, status, message):
    page.route("**/ask", lambda r: r.fulfill(status=status) if status else r.abort(), times=1)
    widget = visit(example_server).open()
    widget.type(HOURS)
    expect(widget.last).to_contain_text(message)
    widget.button("Try again").click()
    expect(widget.exchanges).to_contain_text("Quoted from this site")


def test_a_search_that_hangs_can_be_stopped(page, visit, example_server):
    held = []
    page.route("**/ask", lambda route: held.append(route))
    widget = visit(example_server).open()
    widget.type(HOURS)
    widget.action("stop").click()
    expect(widget.last).to_contain_text("Stopped.")
    expect(widget.field).to_be_focused()
    held[0].abort()


def test_the_keyboard_alone_opens_asks_and_closes(page, visit, example_server):
    widget = visit(example_server)
    expect(widget.launcher).to_be_visible()
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(widget.field).to_be_focused()
    page.keyboard.type(HOURS)
    page.keyboard.press("Shift+Enter")
    for composing in ({"isComposing": True}, {"keyCode": 229}):
        widget.field.dispatch_event("keydown", {"key": "Enter", **composing})
    expect(widget.field).to_have_value(f"{HOURS}\n")
    page.keyboard.press("Enter")
    expect(widget.exchanges).to_contain_text("Quoted from this site")

    widget.action("settings").press("Enter")
    expect(widget.panel.get_by_role("region", name="Settings")).to_be_focused()
    page.keyboard.press("Escape")
    expect(widget.field).to_be_focused()
    page.keyboard.press("Escape")
    expect(widget.dialog).to_be_hidden()
    expect(widget.launcher).to_be_focused()


@pytest.mark.parametrize(
    ("theme", "color"), [("light", ""), ("dark", ""), ("light", "gold"), ("dark", "navy")]
)
def test_axe_finds_nothing(page, visit, example_server, theme, color):
    widget = visit(example_server, theme=theme, color=color).open()
    expect(widget.panel).to_have_css("color-scheme", theme)
    assert widget.violations() == []
    widget.ask(HOURS)
    widget.button("Show the source’s text").first.click()
    assert widget.violations() == []
    widget.ask(OFF_TOPIC)
    page.route("**/ask", lambda route: route.abort())
    widget.type(HOURS)
    expect(widget.button("Try again")).to_be_visible()
    assert widget.violations() == []


def test_the_interface_follows_the_page(page, visit, example_server):
    widget = visit(example_server, html='lang="es-MX"').open()
    expect(widget.field).to_have_accessible_name("Tu pregunta")
    names = {
        "el": "Η ερώτησή σας",
        "de": "Ihre Frage",
        "fr": "Votre question",
        "he": "Your question",
    }
    for lang, name in names.items():
        page.evaluate("lang => document.documentElement.lang = lang", lang)
        expect(widget.field).to_have_accessible_name(name)
    page.emulate_media(color_scheme="dark")
    expect(widget.panel).to_have_css("color-scheme", "dark")


def test_a_right_to_left_page_mirrors_the_panel_but_not_its_content(visit, example_server):
    widget = visit(example_server, html='lang="ar" dir="rtl"')
    widget.ask(HOURS, lang="en")
    assert widget.launcher.bounding_box()["x"] == 20
    expect(widget.panel).to_have_css("direction", "rtl")
    expect(widget.last.locator(".quote > *").first).to_have_css("direction", "ltr")


def test_a_phone_with_its_keyboard_open_keeps_send_in_reach(page, visit, example_server):
    page.set_viewport_size({"width": 360, "height": 640})
    widget = visit(example_server)
    widget.ask(HOURS)
    widget.ask("x" * 200)
    widget.field.fill("A long question. " * 20)
    # Headless Chromium has no keyboard to show, so shrink the visual viewport as one would.
    page.evaluate(
        """Object.defineProperty(visualViewport, "height", { value: 300 });
        visualViewport.dispatchEvent(new Event("resize"))"""
    )
    assert widget.dialog.bounding_box() == {"x": 0, "y": 0, "width": 360, "height": 300}
    expect(widget.panel).to_have_css("height", "300px")
    expect(widget.button("Send")).to_be_in_viewport(ratio=1)
    expect(widget.field).to_have_css("font-size", "16px")
    thread = widget.panel.get_by_role("region", name="Conversation")
    assert thread.evaluate("thread => thread.scrollWidth <= thread.clientWidth")
    assert thread.bounding_box()["height"] > 100
    assert widget.dialog.evaluate("dialog => dialog.matches(':modal')")
