"""An adapter's folder, and the vocabulary that it is bound to."""

import json
import shutil
import socket

import pytest
from fastapi.testclient import TestClient
from typer.testing import CliRunner

from tabside import TabsideError, Vocabulary
from tabside.answers.assistant import Assistant
from tabside.cli.main import app
from tabside.models import catalogue
from tabside.models.weights import Lora
from tabside.routing.state import AppState
from tabside.server.app import create_app
from tabside.settings import Settings
from tabside.store.store import Store
from tabside.studio.tools import STUDIO

SHIPPED = catalogue.tuned("studio-135m")


@pytest.fixture
def adapter(tmp_path):
    """A copy of Studio's, with changes to what it is bound to."""

    def adapter(**changes):
        card = shutil.copytree(SHIPPED.adapter.parent, tmp_path / "adapter") / "tabside.json"
        card.write_text(json.dumps(json.loads(card.read_text()) | changes))
        return str(card.parent)

    return adapter


def test_the_shipped_adapter_has_learnt_todays_tools_and_is_small():
    assert SHIPPED.vocabulary == STUDIO.manifest()["hash"]
    assert SHIPPED.adapter.stat().st_size <= 12e6


def test_the_hash_follows_arguments_and_not_descriptions():
    def hashed(description, kind):
        schema = {"type": "object", "properties": {"hour": {"type": kind}}}
        listing = [{"name": "wake", "description": description, "inputSchema": schema}]
        return Vocabulary.from_mcp(listing).manifest()["hash"]

    assert hashed("Wake.", "integer") == hashed("Rouse.", "integer") != hashed("Wake.", "string")


def test_the_hash_follows_the_order_of_required_arguments():
    def hashed(*names):
        properties = {name: {"type": "string"} for name in names}
        schema = {"type": "object", "properties": properties, "required": [*names]}
        listing = [{"name": "merge", "description": "Merge.", "inputSchema": schema}]
        return Vocabulary.from_mcp(listing).manifest()["hash"]

    assert hashed("source", "target") != hashed("target", "source")


def test_an_adapter_for_other_layers_is_refused():
    with pytest.raises(ValueError, match="not for this model"):
        Lora(SHIPPED.adapter, 2).require_fit(["model.layers.0.mlp.up_proj.weight"])


def test_a_site_goes_on_working_when_its_tuned_model_has_gone(tmp_path):
    store = Store(tmp_path)
    store.sites.ensure("default")
    state = AppState(store, Assistant(store), "default", writers={"tuned": str(tmp_path / "gone")})
    reply = TestClient(create_app(state)).get("/api/v1/sites/default/config")
    assert (reply.status_code, reply.json()["tuned"]) == (200, None)


def test_studio_refuses_another_apps_adapter(adapter, tmp_path):
    arguments = ["studio", "--tuned", adapter(vocabulary="0"), "--export", str(tmp_path / "site")]
    with pytest.raises(TabsideError, match="tuned for other tools"):
        CliRunner().invoke(app, arguments, catch_exceptions=False)


def test_serve_checks_a_tuned_model_before_it_starts(adapter, tmp_path):
    arguments = ["serve", "--tuned", adapter(version=2), "--port", "0", "--data", str(tmp_path)]
    with pytest.raises(TabsideError, match=r"tabside\.json: version"):
        CliRunner().invoke(app, arguments, catch_exceptions=False)


def test_studio_says_when_the_sites_tuned_model_is_another_apps(adapter, tmp_path):
    store = Store(tmp_path / "data")
    store.sites.configure(store.sites.ensure("default"), {"tuned": adapter(vocabulary="0")})
    # A port that is taken ends the command before it serves.
    with socket.create_server(("127.0.0.1", 0)) as taken:
        arguments = ["--data", str(tmp_path / "data"), "--port", str(taken.getsockname()[1])]
        printed = CliRunner().invoke(app, ["studio", *arguments]).output
    assert "tuned for other tools" in " ".join(printed.split())
    assert "another --site" in " ".join(printed.split())


@pytest.mark.parametrize(
    ("changes", "cause"),
    [({"version": 2}, "tabside.json: version"), ({"base": "e5-small-en"}, "cannot be tuned")],
)
def test_a_fault_in_the_folder_is_named(adapter, changes, cause):
    with pytest.raises(TabsideError, match=cause):
        catalogue.tuned(adapter(**changes))


def test_a_tuned_model_is_no_writer(adapter):
    with pytest.raises(TabsideError, match="is no writer"):
        catalogue.writer(adapter())


def test_a_site_that_turned_every_model_off_gets_no_tuned_one():
    off = dict.fromkeys(["writer", "mobile_writer", "cpu_writer"], "none")
    assert Settings.model_validate({}).model_for("tuned") == "studio-135m"
    assert Settings.model_validate(off).model_for("tuned") == "none"
