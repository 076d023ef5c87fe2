"""GGUF files, read back by Transformers and compared with the models they were made from."""

import json

import gguf
import pytest
import torch
import transformers

from tabside.errors import TabsideError
from tabside.models import catalogue
from tabside.models.library import prepare

pytestmark = pytest.mark.usefixtures("quick_gguf")

CHAT = [{"role": "user", "content": "Is the café open on 24 December? We'd come at 9:30.\n\n🙂"}]


def logits(folder, ids, **options):
    model = transformers.AutoModelForCausalLM.from_pretrained(folder, dtype="float32", **options)
    with torch.no_grad():
        return model(torch.tensor([ids])).logits[0]


@pytest.fixture
def tiny_llama(tmp_path, save_tiny, empty_cache):
    """Random weights, in what SmolLM2 lacks: several files and an output matrix of its own."""
    torch.manual_seed(0)
    config = transformers.LlamaConfig(
        vocab_size=49152,
        hidden_size=64,
        intermediate_size=96,
        num_hidden_layers=2,
        num_attention_heads=4,
        num_key_value_heads=2,
        initializer_range=0.15,
    )
    model = transformers.LlamaForCausalLM(config)
    return save_tiny(model, tmp_path / "llama", "smollm2-135m", max_shard_size="13MB")


@pytest.mark.slow
def test_smollm2_predicts_and_tokenizes_as_the_original_does(original):
    source, folder = original("smollm2-135m"), prepare(catalogue.writer("smollm2-135m")).folder
    tokenizers = (
        transformers.AutoTokenizer.from_pretrained(source),
        transformers.AutoTokenizer.from_pretrained(folder, gguf_file="model.gguf"),
    )
    ids, read_back = (
        tokenizer.apply_chat_template(CHAT, add_generation_prompt=True)["input_ids"]
        for tokenizer in tokenizers
    )
    assert read_back == ids

    expected = logits(source, ids).log_softmax(-1)
    actual = logits(folder, ids, gguf_file="model.gguf").log_softmax(-1)
    divergence = (expected.exp() * (expected - actual)).sum(-1).mean()
    assert divergence < 0.02


@pytest.mark.slow
@pytest.mark.parametrize(("quantisation", "least_cosine"), [("Q8_0", 0.999), ("Q4_0", 0.9)])
def test_a_sharded_llama_converts(tiny_llama, quantisation, least_cosine):
    profile = catalogue.writer(str(tiny_llama)).model_copy(update={"quantisation": quantisation})
    assert len(profile.files) > 4
    artifact = prepare(profile)

    tensors = gguf.GGUFReader(artifact.folder / "model.gguf").tensors
    kinds = {tensor.name: tensor.tensor_type.name for tensor in tensors}
    assert kinds["blk.1.attn_q.weight"] == quantisation
    assert kinds["token_embd.weight"] == kinds["output.weight"] == "Q8_0"

    ids = list(range(100, 140))
    actual = logits(artifact.folder, ids, gguf_file="model.gguf")
    assert torch.cosine_similarity(actual, logits(tiny_llama, ids)).mean() > least_cosine


@pytest.mark.parametrize(
    ("file", "change", "cause"),
    [
        ("config.json", {"rope_parameters": {"rope_type": "llama3"}}, "rotary positions"),
        ("config.json", {"attention_bias": True}, "biases"),
        ("config.json", {"num_hidden_layers": 3}, "lacks 'model.layers.2"),
        ("tokenizer.json", {"pre_tokenizer": {"type": "Metaspace"}}, "byte-level BPE"),
        ("tokenizer_config.json", {"chat_template": None}, "no chat template"),
    ],
)
def test_what_would_convert_wrongly_is_refused(tiny_llama, file, change, cause):
    path = tiny_llama / file
    path.write_text(json.dumps(json.loads(path.read_bytes()) | change))
    with pytest.raises(TabsideError, match=cause):
        prepare(catalogue.writer(str(tiny_llama)))
