"""The portable export against the reference implementations."""

import shutil
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pytest
import torch
import transformers
from huggingface_hub import hf_hub_download
from onnxruntime.quantization import quantize_dynamic
from tokenizers import Tokenizer

from tabside.models import catalogue
from tabside.models.encoders import Embedder
from tabside.models.library import prepare
from tabside.models.weights import OnnxWeights

TEXTS = [
    "We open at nine.",
    "A yearly service costs €89 and covers the brakes, the chain and both wheels.",
    "A yearly service costs €89 and covers the brakes, the chain and the wheels too.",
    "¿Hacéis envíos a Canarias? 周日休息。",
    "Bring the receipt. Refunds take five working days. " * 15,
]


def reference_vectors(model, folder, texts):
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_truncation()
    with torch.no_grad():
        states = [model(torch.tensor([tokenizer.encode(text).ids]))[0][0] for text in texts]
    return torch.nn.functional.normalize(torch.stack([s.mean(0) for s in states])).numpy()


def lowest_cosine(ours, theirs):
    return (ours * theirs).sum(axis=1).min()


def operators(path):
    return {node.op_type for node in onnx.load(path).graph.node}


@pytest.mark.parametrize("name", ["e5-small-en", "minilm-multi"])
def test_an_embedder_matches_transformers(name, original):
    profile = catalogue.embedder(name)
    model = transformers.AutoModel.from_pretrained(original(name))
    texts = [profile.passage_prefix + text for text in TEXTS]
    expected = reference_vectors(model, original(name), texts)
    assert lowest_cosine(Embedder(profile).embed_passages(TEXTS), expected) > 0.999


class LastHiddenState(torch.nn.Module):
    def __init__(self, model):
        super().__init__()
        self.roberta = model

    def forward(self, input_ids):
        return self.roberta(input_ids).last_hidden_state


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("source", ["model.safetensors", "model.onnx", "model_quantized.onnx"])
def test_xlm_roberta_matches_transformers(source, tmp_path, save_tiny, empty_cache):
    """Random weights stand in for multilingual E5 Base, published as a quantised ONNX file."""
    torch.manual_seed(0)
    config = transformers.XLMRobertaConfig(
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=4,
        intermediate_size=64,
        max_position_embeddings=514,
        type_vocab_size=1,
        attn_implementation="eager",
    )
    model = transformers.XLMRobertaModel(config).eval()
    for name, parameter in model.named_parameters():
        torch.nn.init.normal_(parameter, float(name.endswith("LayerNorm.weight")), 0.2)
    folder = save_tiny(model, tmp_path / "model", "e5-small-en")
    if source.endswith(".onnx"):
        (folder / "model.safetensors").unlink()
        (folder / "onnx").mkdir()
        plain = folder / "onnx/model.onnx"
        torch.onnx.export(
            LastHiddenState(model).eval(),
            (torch.tensor([[5, 6, 7]]),),
            plain,
            input_names=["input_ids"],
            dynamic_axes={"input_ids": [0, 1]},
            dynamo=False,
        )
        if source == "model_quantized.onnx":
            quantize_dynamic(plain, folder / "onnx" / source, per_channel=True)

    profile = catalogue.embedder(str(folder))
    assert profile.files[-1].name.endswith(source)
    assert profile.max_tokens == 512
    expected = reference_vectors(model, folder, TEXTS)
    assert lowest_cosine(Embedder(profile).embed_passages(TEXTS), expected) > 0.9995


def test_a_quantised_onnx_file_keeps_its_integers_and_loses_its_integer_products(
    tmp_path, empty_cache
):
    quantised = "onnx/model_quantized.onnx"
    (tmp_path / "onnx").mkdir()
    for name in ("config.json", "tokenizer.json", "tokenizer_config.json", quantised):
        shutil.copyfile(hf_hub_download("Xenova/all-MiniLM-L6-v2", name), tmp_path / name)
    embedder = Embedder(catalogue.embedder(str(tmp_path)))
    exported = embedder.artifact.folder / "model.onnx"

    assert "MatMulInteger" in operators(tmp_path / quantised)
    assert "MatMulInteger" not in operators(exported)
    matrix = OnnxWeights(tmp_path / quantised).int8("encoder.layer.5.output.dense.weight")
    assert matrix.values.T.tobytes() in (tmp_path / quantised).read_bytes()
    assert matrix.values.T.tobytes() in exported.read_bytes()

    twin = onnxruntime.InferenceSession(
        hf_hub_download("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx")
    )
    tokenizer = Tokenizer.from_file(str(embedder.artifact.folder / "tokenizer.json"))
    for text, vector in zip(TEXTS, embedder.embed_passages(TEXTS), strict=True):
        ids = np.array([tokenizer.encode(text).ids])
        feed = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        expected = twin.run(None, feed)[0][0].mean(axis=0)
        assert vector @ expected / np.linalg.norm(expected) > 0.99


def test_the_export_is_standard_onnx_with_int8_weights():
    artifact = prepare(catalogue.embedder("e5-small-en"))
    model = onnx.load(artifact.folder / "model.onnx")
    onnx.checker.check_model(model, full_check=True)
    assert {node.domain for node in model.graph.node} == {""}
    assert not [node for node in model.graph.node if "Integer" in node.op_type]
    tensors = model.graph.initializer
    int8 = sum(len(t.raw_data) for t in tensors if t.data_type == onnx.TensorProto.INT8)
    assert int8 > 0.95 * model.ByteSize()


def test_the_export_is_the_same_on_every_machine(empty_cache):
    assert prepare(catalogue.judge("judge-en")).id == "74e028478a9caba5"


def test_the_runtime_widens_matrices_at_load_but_not_the_word_table(tiny_bert, empty_cache):
    artifact = prepare(catalogue.embedder(str(tiny_bert)))
    options = onnxruntime.SessionOptions()
    options.optimized_model_filepath = str(empty_cache / "loaded.onnx")
    onnxruntime.InferenceSession(artifact.folder / "model.onnx", options)
    loaded = Path(options.optimized_model_filepath)
    tensors = onnx.load(loaded).graph.initializer
    assert [t.dims for t in tensors if t.data_type == onnx.TensorProto.INT8] == [[30522, 16]]
    assert "Erf" not in operators(loaded)
