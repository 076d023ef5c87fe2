import json

import pytest
import typer
from typer.testing import CliRunner

from tabside.cli.models import models
from tabside.errors import TabsideError
from tabside.models import catalogue
from tabside.models.library import prepare


def test_every_model_that_was_run_is_pinned_and_hashed():
    for profile in catalogue.profiles():
        assert profile.family == profile.name
        if profile.tested:
            assert len(profile.revision) == 40
            assert all(file.sha256 and file.size for file in profile.files)


@pytest.mark.parametrize("name", ["e5-smal", "smollm2-135m", "no/such/folder", ""])
def test_an_unknown_name_lists_the_known_ones(name):
    with pytest.raises(TabsideError, match="e5-small-en, e5-base, e5-small, minilm-multi or"):
        catalogue.embedder(name)


def test_a_folder_with_known_weights_takes_after_their_profile(original):
    folder = original("e5-small-en")
    profile = catalogue.embedder(str(folder))
    assert (profile.name, profile.family) == (str(folder.resolve()), "e5-small-en")
    assert (profile.query_prefix, profile.languages) == ("query: ", ("en",))
    assert prepare(profile) == prepare(catalogue.embedder("e5-small-en"))


def test_another_folder_brings_its_own_prefixes(tiny_bert, monkeypatch):
    prompts = {"prompts": {"query": "ask: ", "document": "text: "}}
    (tiny_bert / "config_sentence_transformers.json").write_text(json.dumps(prompts))
    monkeypatch.chdir(tiny_bert.parent)
    profile = catalogue.embedder(tiny_bert.name)
    assert (profile.name, profile.family) == (str(tiny_bert), None)
    assert (profile.query_prefix, profile.passage_prefix) == ("ask: ", "text: ")


def test_a_folder_for_another_job_is_refused(tiny_bert):
    with pytest.raises(TabsideError, match="is no writer"):
        catalogue.writer(str(tiny_bert))


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [
        ("tokenizer.json", None, "no tokenizer.json"),
        ("model.safetensors", None, "no weights"),
        ("model.safetensors", "version https://git-lfs", "Cannot convert"),
        ("tokenizer.json", "{}", "Cannot read the model's tokenizer"),
        ("config.json", "{", "Cannot read .*config.json"),
        ("config.json", '{"model_type": "mpnet"}', "type 'mpnet'"),
        ("config.json", '{"model_type": "bert", "hidden_act": "relu"}', "'relu'"),
        ("1_Pooling/config.json", '{"pooling_mode_cls_token": true}', "mean pooling"),
        ("1_Pooling/config.json", '{"pooling_mode": "cls"}', "mean pooling"),
    ],
)
def test_a_bad_folder_gets_one_line(tiny_bert, empty_cache, file, content, cause):
    path = tiny_bert / file
    if content is None:
        path.unlink()
    else:
        path.parent.mkdir(exist_ok=True)
        path.write_text(content)
    with pytest.raises(TabsideError, match=cause) as raised:
        prepare(catalogue.embedder(str(tiny_bert)))
    assert "\n" not in str(raised.value)
    assert not [path for path in empty_cache.glob("*") if path.is_dir()]


def test_the_command_prepares_a_model_and_then_lists_it_as_ready(empty_cache):
    app = typer.Typer()
    app.command()(models)
    output = CliRunner().invoke(app, ["judge-en"]).output
    artifact = prepare(catalogue.judge("judge-en"))
    assert str(artifact.folder) in output
    assert f"{artifact.files[0].sha256}  model.onnx" in output

    rows = [line.split() for line in CliRunner().invoke(app).output.splitlines()]
    assert ["judge-en", "judge", "24", "MB", "Apache-2.0", "en", "yes", "yes"] in rows
    assert ["e5-base", "embed", "297", "MB", "MIT", "many", "no", "no"] in rows
