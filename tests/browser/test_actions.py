"""The Actions module in an app on another origin, as the function-calling guide describes it."""

import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect
from typer.testing import CliRunner

from tabside import Vocabulary
from tabside.cli.main import app

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
TUTORIAL = (ROOT / "docs/guides/add-function-calling.md").read_text()
PAGES = {"index.md": "# Home\n\nWelcome."}


@pytest.fixture
def todo(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(ROOT / "examples/todo", tmp_path / "todo"))
    [command] = re.findall(r"^tabside (tools .*)", TUTORIAL, re.MULTILINE)
    CliRunner().invoke(app, shlex.split(command), catch_exceptions=False)
    return Path.cwd()


def test_the_tutorial_shows_the_examples_own_code(todo):
    scripts = (todo / "tasks.js").read_text() + (todo / "app.js").read_text()
    files = {"python": (todo / "tools.py").read_text(), "js": scripts}
    blocks = re.findall(r"```(python|js)\n(.*?)```", TUTORIAL, re.DOTALL)
    assert len(blocks) >= 3
    assert [code for language, code in blocks if code not in files[language]] == []


def test_the_tutorials_app_works(todo, serve, llama_server, static_site, page):
    script = todo / "app.js"
    server = serve(PAGES, cloud=llama_server, cloud_actions=True)
    script.write_text(script.read_text().replace("http://127.0.0.1:8000", server.url))

    def say(command, status="Done."):
        page.get_by_label("Command").fill(command)
        page.keyboard.press("Enter")
        expect(page.get_by_role("status")).to_have_text(status, timeout=120_000)
        return page.get_by_role("listitem").all_inner_texts()

    with static_site(todo) as url:
        page.goto(url)
        page.get_by_role("button", name="Use smollm2").click()
        say("add water the plants")
        assert say("add book a dentist") == ["water the plants", "book a dentist"]
        assert say("finish the plants") == ["✓ water the plants", "book a dentist"]
        assert len(say("remove the dentist", "Left as it was.")) == 2
        asked = []
        page.on("dialog", lambda dialog: (asked.append(dialog.message), dialog.accept()))
        assert say("remove the dentist") == ["✓ water the plants"]
        assert asked == ["Go ahead?\n\nremove “book a dentist”"]


def test_the_written_types_check_an_apps_handlers(todo):
    (todo / "typed.ts").write_text("""
        import { createAssistant } from "./tabside/actions.js";
        import vocabulary from "./tabside/vocabulary.js";
        createAssistant({vocabulary, handlers: {
            add: ({title}) => title.trim(), finish: async () => {}, remove: ({tsak}) => tsak,
        }});""")
    command = [ROOT / "web/node_modules/.bin/tsc", "--strict", "--noEmit", "typed.ts"]
    [error] = subprocess.run(command, capture_output=True, text=True).stdout.splitlines()
    assert "'tsak' does not exist" in error


def test_a_served_module_shortlists_many_tools(serve, llama_server, static_site, tmp_path, page):
    server = serve(PAGES, cloud=llama_server, cloud_actions=True)
    tools = [{"name": f"open_report_{n}", "description": f"Open report {n}."} for n in range(40)]
    tools.insert(17, {"name": "start_kettle", "description": "Boil water."})
    with static_site(tmp_path) as url, page.expect_request("**/cloud", timeout=120_000) as relayed:
        page.goto(url)
        outcome = page.evaluate(
            """async ([server, vocabulary]) => {
                const {createAssistant, offerModels} = await import(`${server}/static/actions.js`);
                const handlers = new Proxy({}, {get: () => () => {}});
                const assistant = createAssistant({vocabulary, handlers, confirm: () => true});
                assistant.model = await (await offerModels(server))[0].load();
                return assistant.say("Please boil some water for tea");
            }""",
            [server.url, Vocabulary.from_mcp(tools).manifest()],
        )
    assert outcome["calls"] == [{"name": "start_kettle", "arguments": {}}]
    assert relayed.value.post_data_json["messages"][-1]["content"].count("open_report") == 7
