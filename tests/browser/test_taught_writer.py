"""The real taught writer and its verifier in the widget. Test machines have only a CPU for them."""

import httpx
import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow

PAGES = {"ferry.md": "# Dogs\n\nDogs travel free if they are on a lead."}


@pytest.fixture
def server(serve):
    return serve(PAGES, writer="answers-360m", cpu_writer="answers-360m")


def test_an_answer_is_written_verified_and_supported(page, visit, server):
    page.add_init_script("navigator.gpu.requestAdapter = async () => null")
    widget = visit(server).open()
    widget.action("settings").click()
    expect(widget.action("allow-cpu")).to_contain_text("380 MB")
    widget.action("allow-cpu").click()
    widget.expect_model("ready")

    reply = widget.ask("when do dogs travel free", trace=True)
    assert reply["tier"] == "device", reply["trace"]
    assert "if they are on a lead" in reply["text"].lower()
    assert reply["sentences"][0]["support"] == [reply["quote"]]
    assert reply["trace"][0]["verified"][0] > 1
    assert widget.violations() == []


def test_actions_is_never_given_it(server):
    config = httpx.get(f"{server.url}/api/v1/sites/default/config").json()
    assert config["writer"]["name"] == "answers-360m"
    assert server.state.model_for(server.site, "actions_writer") == "smollm2-1.7b"
    assert config["actions_writer"] is None or config["actions_writer"]["name"] == "smollm2-1.7b"


def test_the_browsers_own_model_is_offered_with_the_verifier(server):
    writer = httpx.get(f"{server.url}/api/v1/sites/default/config").json()["browser_writer"]
    assert not writer["answers_only"]
    assert [file["url"] for file in writer["files"]] == writer["verifier"]["urls"] != []
    assert httpx.head(server.url + writer["files"][0]["url"]).status_code == 200
