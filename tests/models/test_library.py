import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest
from huggingface_hub import constants

from tabside.errors import TabsideError
from tabside.models import catalogue, library
from tabside.models.folders import sha256
from tabside.models.library import prepare, prepared


@pytest.fixture
def profile(tiny_bert, empty_cache):
    return catalogue.embedder(str(tiny_bert))


def test_an_artifact_describes_its_files(profile):
    assert prepared(profile) is None
    artifact = prepare(profile)
    assert prepared(profile) == artifact
    names = [file.name for file in artifact.files]
    assert names == ["model.onnx", "tokenizer.json", "tokenizer_config.json"]
    assert all(sha256(artifact.folder / file.name) == file.sha256 for file in artifact.files)


def test_callers_at_once_share_one_conversion(profile):
    lines = []
    with ThreadPoolExecutor(3) as pool:
        artifacts = set(pool.map(lambda _: prepare(profile, lines.append), range(3)))
    assert len(artifacts) == 1
    assert lines.count("Converting tiny bert") == 1


def test_a_half_copied_artifact_is_made_again(profile):
    artifact = prepare(profile)
    (artifact.folder / "model.onnx").write_bytes(b"cut short")
    assert prepared(profile) is None
    assert prepare(profile).id == artifact.id


def test_a_new_source_or_exporter_is_converted_anew(profile, tiny_bert, monkeypatch):
    prepare(profile)
    (tiny_bert / "tokenizer_config.json").write_text("{}")
    assert prepared(catalogue.embedder(str(tiny_bert))) is None
    assert prepared(profile)
    monkeypatch.setitem(library.EXPORTER_VERSIONS, "embed", 0)
    assert prepared(profile) is None


def test_a_copied_cache_runs_without_the_hub_or_pytorch(tmp_path, monkeypatch):
    source = prepare(catalogue.judge("judge-en")).folder
    shutil.copytree(source, tmp_path / source.name)
    monkeypatch.setenv("TABSIDE_MODELS", str(tmp_path))
    script = """
import sys
sys.modules.update(huggingface_hub=None, gguf=None, torch=None)
from tabside.models import catalogue, judge
print(judge.Judge(catalogue.judge("judge-en")).artifact.folder)
"""
    output = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert output.strip() == str(tmp_path / source.name)


def test_a_cache_that_cannot_be_written_names_the_setting(profile, empty_cache):
    empty_cache.write_text("a file is in the way")
    with pytest.raises(TabsideError, match="TABSIDE_MODELS"):
        prepare(profile)


def test_a_download_with_the_wrong_hash_is_not_converted(empty_cache):
    profile = catalogue.judge("judge-en")
    altered = profile.files[0].model_copy(update={"sha256": "0" * 64})
    with pytest.raises(TabsideError, match=r"config\.json .* wrong SHA-256"):
        prepare(profile.model_copy(update={"files": (altered, *profile.files[1:])}))


class Hub(BaseHTTPRequestHandler):
    """A stand-in for the hub that has one large file under every name, or else fails."""

    content = bytes(25_000_000)

    def do_HEAD(self):
        if self.server.status is None:
            return
        self.send_response(self.server.status)
        self.send_header("X-Repo-Commit", "a" * 40)
        self.send_header("ETag", '"large"')
        self.send_header("Content-Length", str(len(self.content)))
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(self.content)

    def log_message(self, *args):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch, empty_cache):
    with HTTPServer(("127.0.0.1", 0), Hub) as server:
        address = f"http://127.0.0.1:{server.server_port}"
        template = address + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        # The client waits between its retries.
        monkeypatch.setattr("time.sleep", lambda seconds: None)
        Thread(target=server.serve_forever).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize(
    ("name", "status", "message"),
    [
        ("e5-base", 403, r"refused it \(HTTP 403\).*--embedding minilm-multi"),
        ("smollm2-135m", 404, r"refused it \(HTTP 404\).*--writer"),
        ("e5-base", None, "cannot be reached.*--embedding minilm-multi"),
    ],
)
def test_a_failing_hub_gets_one_line_with_a_hint(hub, capfd, name, status, message):
    hub.status = status
    with pytest.raises(TabsideError, match=message):
        prepare(catalogue.find(name))
    assert capfd.readouterr() == ("", "")


def test_a_download_reports_its_progress_and_prints_nothing(hub, capfd):
    hub.status = 200
    lines = []
    with pytest.raises(TabsideError, match=r"config\.json"):
        prepare(catalogue.embedder("e5-base"), lines.append)
    downloading = [line for line in lines if line.startswith("Downloading")]
    assert len(downloading) > 1
    assert downloading[-1] == "Downloading Multilingual E5 Base: 100% of 25 MB"
    assert capfd.readouterr() == ("", "")
