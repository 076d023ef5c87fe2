"""The WebGPU engine's kernels against Transformers, on SwiftShader and with random weights."""

import json
from pathlib import Path

import numpy as np
import pytest
from engines.random_models import Kind, Shape, as_gguf, random_tensors, reference_logits

from tabside.models.adopt_gguf import ENGINE_ARCHITECTURES, ENGINE_FORMATS, ENGINE_HEAD_SIZES

pytestmark = pytest.mark.slow

STORED_LOGITS = Path(__file__).parents[2] / "web/src/models/engines/webgpu/self-check.json"
# The cache holds 16-bit floats, and the logits' standard deviation is about 1.
TOLERANCE = 0.01
SHAPES = {
    # Nothing here is a whole number of tiles, and a row has more blocks than threads to read them.
    "llama": Shape(
        width=96,
        feed_forward=2080,
        heads=3,
        kv_heads=1,
        head_size=32,
        other_kinds={"token_embd": "Q8_0", "ffn_down": "Q4_1"},
    ),
    "qwen2": Shape("qwen2", width=160, feed_forward=96, kind="Q8_0"),
    "qwen3": Shape("qwen3", layers=1, heads=2, kv_heads=1, head_size=256, kind="Q5_K"),
    # The formats of a Q4_K_M file.
    "nanbeige": Shape(
        "nanbeige",
        feed_forward=256,
        heads=2,
        kv_heads=1,
        head_size=128,
        tied=False,
        loops=2,
        kind="Q4_K",
        other_kinds=dict.fromkeys(["attn_v", "ffn_down", "output"], "Q6_K"),
    ),
}


def passes_over(tokens, lengths):
    """The passes, and the position of each token that gets a prediction."""
    passes, predicted, at = [], [], 0
    for length in lengths:
        outputs = min(length, 6)
        passes.append({"position": at, "tokens": tokens[at : at + length], "outputs": outputs})
        at += length
        predicted += range(at - outputs, at)
    return passes, predicted


@pytest.fixture
def predict(stage, tab, tmp_path):
    def predict(shape, passes, **more):
        url = stage.offer(as_gguf(shape, random_tensors(shape), tmp_path))["url"]
        results = tab.evaluate(
            "predictions", {"url": url, "passes": passes, "context": 320, **more}
        )
        return results, np.array([json.loads(each["logits"]) for each in results])

    return predict


def check(predict, shape, lengths, **more):
    tokens = np.random.default_rng(1).integers(shape.vocabulary, size=sum(lengths)).tolist()
    passes, predicted = passes_over(tokens, lengths)
    results, logits = predict(shape, passes, **more)
    expected = reference_logits(shape, random_tensors(shape), tokens)[predicted]
    assert expected.std() > 0.5
    np.testing.assert_allclose(logits, expected, atol=TOLERANCE * expected.std())
    assert [each["token"] for each in results] == logits.argmax(1).tolist()
    best = logits.max(1) - np.log(np.exp(logits).sum(1))
    np.testing.assert_allclose([each["logProbability"] for each in results], best, atol=1e-3)


def test_the_shapes_cover_all_that_the_server_takes_the_engine_to_run():
    assert tuple(shape.architecture for shape in SHAPES.values()) == ENGINE_ARCHITECTURES
    kinds = {
        kind for shape in SHAPES.values() for kind in (shape.kind, *shape.other_kinds.values())
    }
    assert kinds == set(ENGINE_FORMATS)
    assert {shape.head_size for shape in SHAPES.values()} == set(ENGINE_HEAD_SIZES)


@pytest.mark.parametrize("name", SHAPES)
def test_the_logits_are_those_of_transformers(predict, name):
    """One pass goes through each kernel that multiplies."""
    check(predict, SHAPES[name], [67, 1, 6, 1])


def test_a_long_context_and_matrices_that_need_several_buffers(predict):
    shape = Shape(layers=1, width=64, feed_forward=96, heads=1, kv_heads=1, vocabulary=1100)
    check(predict, shape, [190, 66, 1, 3], largestBuffer=30_000)


def test_a_mask_narrows_the_choice_and_leaves_its_probability(predict):
    shape = Shape(layers=1, width=64, feed_forward=64, heads=1, kv_heads=1)
    allowed = [[31, 32, 98], [5]]
    masks = [[sum(1 << t % 32 for t in each if t // 32 == n) for n in range(4)] for each in allowed]
    first = {"position": 0, "tokens": [7, 8], "outputs": 2, "masks": masks}
    # The second pass has no tokens, so it reads the one that the first left on the GPU.
    results, logits = predict(shape, [first, {"position": 2, "outputs": 1}])
    for result, row, tokens in zip(results, logits, allowed, strict=False):
        assert result["token"] == tokens[row[tokens].argmax()]
        chance = np.exp(row[result["token"]]) / np.exp(row).sum()
        assert np.exp(result["logProbability"]) == pytest.approx(chance, rel=1e-3)
    expected = reference_logits(shape, random_tensors(shape), [7, 8, 5])[2]
    np.testing.assert_allclose(logits[2], expected, atol=TOLERANCE)


def test_the_self_checks_stored_logits_are_those_of_transformers(tab):
    model = tab.evaluate("selfCheckModel()")
    tensors = {}
    for name, tensor in model["tensors"].items():
        stored = np.frombuffer(bytes.fromhex(tensor["hex"]), "B")
        tensors[name] = Kind(tensor["type"]), stored.reshape(*tensor["shape"][1:], -1)
    shape = Shape(layers=1, feed_forward=256, vocabulary=16)
    logits = reference_logits(shape, tensors, model["tokens"], rope_base=10_000.0)[[65, 68, 69]]
    advice = f"Write this to {STORED_LOGITS.name}: {logits.astype(float).round(3).tolist()}"
    assert np.allclose(json.loads(STORED_LOGITS.read_text()), logits, atol=1e-3), advice
