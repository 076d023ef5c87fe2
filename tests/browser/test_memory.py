"""The browser's memory, and the conversation from page to page."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow

PAGES = {"bread.md": "# Bread\n\nA sourdough loaf costs €6.\n\n## Rolls\n\nA poppy roll costs €1."}
QUESTION = "How much does a sourdough loaf cost?"
DAY = 24 * 60 * 60 * 1000

# Adds the rows, then returns all that are stored.
STORE = """async (rows) => {
    const done = (request) => new Promise((ok) => { request.onsuccess = () => ok(request.result) });
    const database = await done(indexedDB.open("tabside:default:memory"));
    const store = database.transaction("exchanges", "readwrite").objectStore("exchanges");
    for (const { age, ...row } of rows) store.put({ ...row, date: Date.now() - age });
    const all = await done(store.getAll());
    database.close();
    return all.map((row) => ({ ...row, vector: [...row.vector] }));
}"""


@pytest.fixture
def server(serve):
    return serve(PAGES)


def stored(widget, *rows):
    return widget.page.frames[1].evaluate(STORE, list(rows))


def expect_remembered(widget, count):
    widget.action("settings").click()
    expect(widget.button("Erase the memory")).to_contain_text(f"({count})")


def test_an_exchange_is_remembered_until_it_is_erased_or_turned_off(visit, server):
    widget = visit(server)
    reply = widget.ask(QUESTION)
    expect_remembered(widget, 1)
    assert widget.violations() == []
    [row] = stored(widget)
    assert (row["question"], row["answer"], row["lang"]) == (QUESTION, reply["text"], "en")
    assert (len(row["vector"]), row["embedding"]) == (384, server.store.indexes.live(1).weights)

    widget.button("Erase the memory").click()
    expect(widget.button("Erase the memory")).to_have_count(0)
    assert stored(widget) == []
    assert QUESTION not in widget.page.frames[1].evaluate("JSON.stringify(sessionStorage)")
    widget.ask(QUESTION)
    expect_remembered(widget, 1)
    widget.panel.get_by_role("checkbox").uncheck()
    expect(widget.button("Erase the memory")).to_have_count(0)

    widget = visit(server)
    widget.ask(QUESTION)
    widget.action("settings").click()
    expect(widget.panel.get_by_role("checkbox")).not_to_be_checked()
    assert stored(widget) == []


def test_it_keeps_sixty_exchanges_for_seven_days(visit, server):
    widget = visit(server)
    widget.ask(QUESTION)
    expect_remembered(widget, 1)
    [row] = stored(widget)
    stored(widget, row | {"question": "expired", "age": 7 * DAY + 1})
    widget.ask(QUESTION)
    expect_remembered(widget, 1)

    stored(widget, *(row | {"question": f"old {n}", "age": DAY + n * 1000} for n in range(70)))
    widget.ask(QUESTION)
    expect_remembered(widget, 60)
    assert {each["question"] for each in stored(widget)} == {QUESTION} | {
        f"old {n}" for n in range(59)
    }


def test_an_owner_can_forbid_it(visit, serve):
    widget = visit(serve(PAGES, memory=False))
    widget.ask(QUESTION)
    widget.action("settings").click()
    expect(widget.panel).to_contain_text("Privacy")
    expect(widget.panel.get_by_role("checkbox")).to_have_count(0)
    assert stored(widget) == []


def test_without_storage_the_chat_carries_on(page, visit, server):
    page.add_init_script(
        """for (const name of ["indexedDB", "sessionStorage", "localStorage"]) {
            Object.defineProperty(window, name, { get() { throw new Error("Blocked") } });
        }"""
    )
    widget = visit(server)
    assert "€6" in widget.ask(QUESTION)["text"]
    assert "€1" in widget.ask("And a roll?")["text"]


def test_an_open_conversation_follows_the_visitor_to_the_next_page(page, visit, host, server):
    widget = visit(server)
    widget.ask(QUESTION)
    host.files["/next"] = host.files["/"]
    page.goto(f"{host.url}/next")
    expect(widget.last).to_contain_text("€6")
    assert page.evaluate("document.activeElement === document.body")
    assert widget.ask("And a roll?")["follow_up"]

    widget.button("Start over").click()
    widget.button("Close").click()
    expect(widget.dialog).to_be_hidden()
    page.goto(host.url)
    widget.open()
    expect(widget.exchanges).to_have_count(0)
    assert stored(widget) == []


def test_turning_it_off_reaches_another_tab(chromium, visit, host, server):
    widget = visit(server)
    widget.ask(QUESTION)
    with chromium.new_page() as tab:
        tab.goto(host.url)
        other = type(widget)(tab).open()
        other.action("settings").click()
        other.panel.get_by_role("checkbox").uncheck()
        expect(other.button("Erase the memory")).to_have_count(0)
    widget.ask("How much is a poppy roll?")
    widget.action("settings").click()
    expect(widget.panel.get_by_role("checkbox")).not_to_be_checked()
    assert stored(widget) == []
