"""Studio's Assistant tab, with real SmolLM2 models in the browser and behind the relay."""

import json

import pytest
from playwright.sync_api import expect
from typer.testing import CliRunner

from tabside.cli.main import app

pytestmark = pytest.mark.slow

PAGES = {"index.md": "# Home\n\nWelcome."}
MINUTES = 240_000


def tabside(*arguments):
    return CliRunner().invoke(app, [*map(str, arguments)], catch_exceptions=False).stdout


def test_a_command_is_one_undo_step_and_a_failure_is_sent_only_on_request(
    open_studio, serve, llama_server, page
):
    server = serve(PAGES, cloud=llama_server)
    studio, sent = open_studio(server.url), []
    page.on("request", lambda request: request.method == "POST" and sent.append(request))
    studio.type("add two green circles")
    expect(studio.button("Use this model")).to_be_focused()
    assert sent == []
    studio.button("Use this model").click()
    expect(studio.log).to_contain_text("Added 2 green circles.", timeout=MINUTES)
    studio.button("Undo").click()
    assert len(studio.scene["items"]) == 2

    studio.button("Report…").click()
    shown = json.loads(page.get_by_label("What will be sent").input_value())
    assert not any(request.url.endswith("/reports") for request in sent)
    studio.button("Send report").click()
    expect(studio.button("Reported")).to_be_visible()
    case = json.loads(tabside("studio", "--reports", "--data", server.data))
    assert shown.items() <= case.items()
    assert (case["say"], case["scene"]) == ("add two green circles", studio.scene)
    assert studio.violations() == []

    page.reload()
    page.get_by_role("tab", name="Assistant").click()
    expect(studio.log).to_contain_text("add two green circles")
    studio.button("Erase log").click()
    assert "circles" not in page.evaluate("JSON.stringify(localStorage)")


def test_stop_ends_a_command_whose_model_is_loading(open_studio, serve, page):
    studio = open_studio(serve(PAGES, cpu_writer="smollm2-135m").url)
    studio.type("add a heart")
    page.get_by_role("button", name="Download the model (145 MB)").click()
    expect(page.get_by_text("reading its instructions")).to_be_visible(timeout=MINUTES)
    studio.button("Add circle").click()
    studio.button("Stop").click()
    expect(studio.log).to_contain_text("Stopped.")
    assert [item["type"] for item in studio.scene["items"]] == ["star", "text", "circle"]


def test_after_failures_one_click_hands_over_to_the_cloud(open_studio, serve, llama_server, page):
    server = serve(PAGES, cpu_writer="smollm2-135m", cloud=llama_server)
    # The fault: the device's model cannot be downloaded.
    page.route("**/model.gguf", lambda route: route.abort())
    studio = open_studio(server.url)
    page.get_by_role("tab", name="Assistant").click()
    for _ in range(3):
        expect(studio.button("Hand over")).to_be_hidden()
        page.evaluate("studio.say('make the star blue').catch(() => {})")
    studio.button("Hand over").click()
    expect(studio.log).to_contain_text("Made the star blue.", timeout=MINUTES)
    page.get_by_label("Model").select_option("cpu")
    expect(page.get_by_role("button", name="Download the model")).to_be_visible()


def test_the_tuned_model_is_the_default_and_needs_no_gpu(open_studio, serve, page):
    studio = open_studio(serve(PAGES, tuned="studio-135m", cpu_writer="smollm2-135m").url)
    studio.type("paint the yellow one blue and add two hearts")
    expect(page.get_by_label("Model")).to_have_value("tuned")
    page.get_by_role("button", name="Download the model (145 MB)").click()
    expect(studio.log).to_contain_text("Made the star blue.", timeout=MINUTES)

    def say(command):
        page.evaluate("command => studio.say(command)", command)
        return [item.get("text", item["type"]) for item in studio.scene["items"]]

    assert say("thanks, that is lovely") == ["star", "Sale", "heart", "heart"]
    assert say("borra la estrella") == ["Sale", "heart", "heart"]
    assert say('change Sale to "Zoë <b> & Co"') == ["Zoë <b> & Co", "heart", "heart"]
    assert len(say("delete the left heart")) == 2
    # The tokenizer has these capitals and the emoji only as bytes.
    assert say("γράψε «Καλό Πάσχα 🐣»")[-1] == "Καλό Πάσχα 🐣"
    assert studio.violations() == []


def test_an_exported_studio_obeys_commands_offline(open_studio, static_site, tmp_path, page):
    models = ["--writer", "none", "--cpu-writer", "none", "--tuned", "studio-135m"]
    tabside("studio", "--export", tmp_path / "posters", *models)
    # This test alone runs wllama on several threads.
    page.add_init_script("delete navigator.hardwareConcurrency")
    with static_site(tmp_path) as url:
        page.goto(f"{url}/posters/")
        page.wait_for_function("navigator.serviceWorker.controller")
        page.get_by_role("tab", name="Assistant").click()
        page.get_by_role("button", name="Download the model").click()
        expect(page.locator("[data-ready=true]")).to_be_visible(timeout=MINUTES)
    studio = open_studio(url, "/posters/")
    assert page.evaluate("studio.say('delete the star')")["status"] == "done"
    assert [item["type"] for item in studio.scene["items"]] == ["text"]
    expect(studio.button("Connect")).to_be_hidden()
