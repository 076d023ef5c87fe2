"""How the panel draws a quote, and holds a conversation."""

import json

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow

COMMAND = 'tar --create --file "notes.tar" notes/ # ' + "a very long comment " * 8 + "ends"
PAGES = {
    "backup.md": f"""# Backups

## Making a backup

1. Close the app.
   - Wait for its icon to go.
2. Run this to make the backup:

```sh
{COMMAND}
```
""",
    "plans.md": "# Plans\n\n| Plan | Price |\n|---|---|\n| Solo | $4 |\n| Team | $11 |",
}


def test_lists_tables_and_code_are_drawn_as_such(page, visit, serve):
    widget = visit(serve(PAGES))
    widget.ask("How much is the Team plan?")
    expect(widget.last.get_by_role("columnheader")).to_have_text(["Plan", "Price"])
    expect(widget.last.locator("td mark")).to_have_text("$11")

    widget.ask("How do I make a backup?")
    expect(widget.last.locator("ol ul li")).to_have_text("Wait for its icon to go.")
    expect(widget.last.locator(".hljs-string")).to_have_text('"notes.tar"')
    assert widget.last.locator("pre").evaluate("pre => pre.scrollWidth > pre.clientWidth")
    assert widget.violations() == []
    widget.action("copy").click()
    expect(widget.action("copy")).to_have_accessible_name("Copied")
    widget.field.press("Control+V")
    expect(widget.field).to_have_value(COMMAND)


def test_the_panel_widens_and_stays_so(visit, example_server):
    widget = visit(example_server).open()
    widget.button("Widen the panel").click()
    expect(widget.dialog).to_have_css("width", "760px")
    widget = visit(example_server).open()
    expect(widget.dialog).to_have_css("width", "760px")
    widget.button("Narrow the panel").click()
    expect(widget.dialog).to_have_css("width", "408px")


def test_small_talk_is_no_part_of_the_history_and_the_panel_follows_its_language(
    page, visit, example_server
):
    widget = visit(example_server)
    widget.ask("How much is the Commuter plan?")
    widget.ask("quiero hablar con una persona")
    expect(widget.last.get_by_role("link")).to_have_text("hello@wrenwheel.example")
    expect(widget.field).to_have_accessible_name("Tu pregunta")
    with page.expect_request("**/ask") as sent:
        widget.ask("And Longhaul?")
    assert len(sent.value.post_data_json["history"]) == 1


def test_a_conversation_saved_without_blocks_still_opens(page, visit, example_server):
    widget = visit(example_server).open()
    source = {"url": "https://shop.test/", "title": "Hours", "section": "", "text": "From nine."}
    reply = {"tier": "quote", "text": "From nine.", "lang": "en", "contact": "", "evidence": []}
    saved = [
        {"question": "When?", "reply": reply | {"status": status} | found}
        for status, found in (
            ("answered", {"sources": [source], "nearest": []}),
            ("not_found", {"sources": [], "nearest": [source]}),
        )
    ]
    save = "(_, saved) => sessionStorage.setItem('tabside:default:conversation', saved)"
    widget.panel.evaluate(save, json.dumps(saved))
    page.reload()
    widget.last.get_by_role("button", name="Hours").click()
    expect(widget.panel.locator(".quote > p")).to_have_text(["From nine."] * 2)
