"""Models that come ready to run: GGUF, LiteRT-LM and WebLLM."""

import json

import gguf
import numpy as np
import pytest

from tabside import TabsideError
from tabside.models import catalogue
from tabside.models.library import prepare
from tabside.models.offers import describe_builds


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("TABSIDE_MODELS", str(tmp_path / "cache"))


def write_gguf(path, architecture, name, loops=None):
    writer = gguf.GGUFWriter(path, architecture)
    writer.add_name(name)
    writer.add_chat_template("{{ messages }}")
    writer.add_key_length(64)
    writer.add_tokenizer_pre("qwen2")
    if loops:
        writer.add_uint32(f"{architecture}.num_loops", loops)
    writer.add_tensor("weight", np.zeros(32, "float32"))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return catalogue.writer(str(path))


def test_nanbeige_is_taken_only_if_it_would_run_both_passes(tmp_path):
    assert (
        prepare(write_gguf(tmp_path / "a.gguf", "nanbeige", "Any", loops=2)).largest_tensor == 128
    )
    for architecture, name in (("nanbeige", "Any"), ("llama", "Nanbeige4.2 3B")):
        with pytest.raises(TabsideError, match="would run them once"):
            prepare(write_gguf(tmp_path / f"{architecture}.gguf", architecture, name))


@pytest.mark.parametrize(("architecture", "features"), [("qwen3", []), ("gemma3", ["shader-f16"])])
def test_only_a_file_for_wllama_needs_16_bit_floats(tmp_path, architecture, features):
    profile = write_gguf(tmp_path / "a.gguf", architecture, "Any")
    prepare(profile)
    assert describe_builds(profile.name, lambda _: "").gpu.features == features


def test_a_file_that_is_no_chat_model_is_refused(tmp_path):
    (tmp_path / "a.gguf").write_bytes(b"<html>Not found</html>")
    with pytest.raises(TabsideError, match="magic"):
        prepare(catalogue.writer(str(tmp_path / "a.gguf")))
    with pytest.raises(TabsideError, match="There is no file"):
        catalogue.writer(str(tmp_path / "missing.gguf"))


def test_a_hub_name_brings_every_part():
    profile = catalogue.writer("acme/chat-GGUF/q4/chat-00001-of-00002.gguf")
    assert (profile.repository, profile.label) == ("acme/chat-GGUF", "chat")
    assert [file.name for file in profile.files] == [
        f"q4/chat-0000{n}-of-00002.gguf" for n in (1, 2)
    ]


def test_a_webllm_folder_is_served_under_the_names_that_its_worker_asks_for(tmp_path):
    files = {
        "mlc-chat-config.json": json.dumps({"quantization": "q4f32_1"}),
        "tensor-cache.json": json.dumps({"records": [{"dataPath": "params_shard_0.bin"}]}),
        **dict.fromkeys(["tokenizer.json", "params_shard_0.bin", "qwen-webgpu.wasm"], "x"),
    }
    (folder := tmp_path / "qwen").mkdir()
    for name, text in files.items():
        (folder / name).write_text(text)
    prepare(catalogue.writer(str(folder)))
    writer = describe_builds(str(folder), lambda _: "")
    assert (writer.engine, writer.gpu.features) == ("webllm", [])
    assert {file.url[1:] for file in writer.files} == files.keys() - {"qwen-webgpu.wasm"} | {
        "model.wasm"
    }
