"""The WebGPU engine as a page uses it, on SwiftShader and with random weights."""

import json
import re

import gguf
import numpy as np
import pytest
from engines.random_models import Shape, as_gguf, random_tensors, reference_logits
from engines.stage import ENGINE, Stage
from engines.tiny_llama import TOKENS

from tabside.models.adopt_gguf import adopt_gguf

pytestmark = pytest.mark.slow

SHAPE = Shape(layers=1, width=64, feed_forward=96, heads=1, kv_heads=1, tied=False, kind="Q8_0")
TENSORS = random_tensors(SHAPE)
PIECES = [token.replace("Ġ", " ").replace("Ċ", "\n") for token in TOKENS]
END = 1
PIECES[END] = "∎"
# With large embeddings, a reply depends mostly on its last token, so the model will copy itself.
_kind, _stored = TENSORS["token_embd.weight"]
TENSORS["token_embd.weight"] = _kind, gguf.quantize(30 * gguf.dequantize(_stored, _kind), _kind)
# The opening token has no text, so the tests could not see it in a reply.
TENSORS["output.weight"][1][0] = 0
CONTEXT = 700
# Records the position and the number of tokens of each pass.
RECORD_PASSES = """
self.passes = [];
const { writeBuffer } = GPUQueue.prototype;
GPUQueue.prototype.writeBuffer = function (buffer, offset, data) {
  if (buffer.usage & GPUBufferUsage.UNIFORM && data.length === 4) passes.push([data[0], data[1]]);
  return writeBuffer.call(this, buffer, offset, data);
};
"""
# A driver that miscompiles one operation.
MISCOMPILE = """
const { createShaderModule } = GPUDevice.prototype;
GPUDevice.prototype.createShaderModule = function ({ code }) {
  return createShaderModule.call(this, { code: code.replace("%s", "%s") });
};
"""


@pytest.fixture(scope="module")
def content(tmp_path_factory):
    return as_gguf(SHAPE, TENSORS, tmp_path_factory.mktemp("model"))


def load(stage, tab, writer, prelude=""):
    stage.files[ENGINE] = f"{{{prelude}}}".encode() + stage.files[ENGINE]
    return tab.evaluate("writer => load(writer, 'gpu')", writer)


@pytest.fixture(scope="module")
def model(engine_bundle, profile, tmp_path_factory):
    """One engine for most of these tests, loaded from a model that is in several files."""
    folder, parts = tmp_path_factory.mktemp("whole"), tmp_path_factory.mktemp("parts")
    whole = as_gguf(SHAPE, TENSORS, folder)
    adopt_gguf([folder / "model.gguf"], parts, largest_file=len(whole) // 2)
    with Stage(engine_bundle) as stage:
        files = [stage.offer(path.read_bytes(), path.name) for path in sorted(parts.iterdir())]
        assert len(files) > 2
        tab = stage.open(profile)
        assert (
            load(stage, tab, stage.writer(b"", CONTEXT) | {"files": files}, RECORD_PASSES) is None
        )
        assert tab.evaluate("engine.fallback") is None
        yield tab
        tab.page.close()


def prompt(text, tokens, **more):
    return {"messages": [{"role": "user", "content": text}], "maxTokens": tokens, **more}


def generate(tab, text, tokens, **more):
    """The reply, with the pieces that were streamed and the passes that it took."""
    tab.page.workers[-1].evaluate("passes = []")
    reply = tab.evaluate(
        """async prompt => {
            const pieces = [];
            const signal = new AbortController().signal;
            const reply = await engine.generate(prompt, signal, (each) => pieces.push(each));
            return { pieces, ...reply };
        }""",
        prompt(text, tokens, scored=True, **more),
    )
    return reply | {"passes": tab.page.workers[-1].evaluate("passes")}


def check_is_greedy(text, reply, allowed=lambda written, piece: True):
    """Each token is Transformers' likeliest of those allowed, and the probabilities agree."""
    asked = [0, *map(PIECES.index, f"user\n{text}"), 1, 3, 0, *map(PIECES.index, "assistant\n")]
    written = [*map(PIECES.index, reply["pieces"])] + [END] * (reply["finish"] == "stop")
    assert "".join(reply["pieces"]) == reply["text"]
    assert (reply["promptTokens"], reply["outputTokens"]) == (len(asked), len(written))
    logits = reference_logits(SHAPE, TENSORS, asked + written)[len(asked) - 1 : -1]
    for at, (token, row) in enumerate(zip(written, logits, strict=True)):
        before = "".join(reply["pieces"][:at])
        best = max(row[id] for id, piece in enumerate(PIECES) if allowed(before, piece))
        assert row[token] == pytest.approx(best, abs=0.01)
    logs = logits[range(len(written)), written] - np.log(np.exp(logits).sum(1))
    assert np.log(reply["confidence"]) == pytest.approx(logs.sum(), abs=0.05)


def test_it_writes_greedily_and_streams(model):
    reply = generate(model, "Hello", 12)
    check_is_greedy("Hello", reply)
    assert len(set(reply["text"])) > 3


def test_text_that_is_in_the_prompt_takes_fewer_passes_and_is_the_same(model):
    text = generate(model, "Hello", 12)["text"]
    reply = generate(model, text, 12)
    check_is_greedy(text, reply)
    assert len(reply["passes"]) < reply["outputTokens"]


def test_a_grammars_forced_tokens_share_a_pass(model):
    texts = [f"paint({color},{n})∎" for color in ("red", "blue") for n in range(10)]
    reply = generate(model, "Paint", 30, grammar='root ::= "paint(" ("red" | "blue") "," [0-9] ")"')
    check_is_greedy("Paint", reply, lambda a, b: any(each.startswith(a + b) for each in texts))
    assert reply["finish"] == "stop"
    assert len(reply["passes"]) == 3


def test_it_follows_a_schema(model):
    fields = {"name": {"type": "string", "maxLength": 3}, "big": {"type": "boolean"}}
    schema = {"type": "object", "properties": fields, "required": [*fields]}
    written = json.loads(generate(model, "Describe", 60, schema=schema)["text"])
    assert [type(value) for value in written.values()] == [str, bool]


def test_a_shared_prefix_is_read_once_and_a_full_context_ends_the_reply(model):
    start = "".join(np.random.default_rng(0).choice(list("abcdef"), CONTEXT - 30))
    first = generate(model, start + "one", 1)
    assert [position for position, _ in first["passes"]] == [6, 518]
    reply = generate(model, start + "two", 100)
    check_is_greedy(start + "two", reply)
    assert reply["passes"][0][0] == 6 + len(start)
    assert (reply["finish"], reply["promptTokens"] + reply["outputTokens"]) == ("length", CONTEXT)


def test_a_stopped_reply_leaves_the_next_one_as_it_was(model):
    expected = generate(model, "Hello", 6)["text"]
    stopped = model.evaluate(
        """prompt => {
            const stop = new AbortController();
            return engine.generate(prompt, stop.signal, () => stop.abort()).catch(failure);
        }""",
        prompt("Help", 200),
    )
    assert stopped["error"] == "AbortError"
    reply = generate(model, "Hello", 6)
    assert reply["text"] == expected
    assert len(reply["passes"]) < 30


def test_a_bad_grammar_is_refused_and_no_more(model):
    fault = model.evaluate("generate", prompt("Hello", 3, grammar="root ::= missing"))
    assert fault == {
        "error": "Error",
        "message": "The grammar is not valid: it has no rule missing.",
    }
    assert generate(model, "Hello", 1)["outputTokens"] == 1


def test_it_conforms(model):
    """This closes the engine, so it is the last to use it."""
    assert model.evaluate("problems(engine)") == []


@pytest.mark.parametrize(
    "mistake",
    # The first is in the built-in model's shaders alone, and the second in one of this model's.
    [("-8.0 * scale", "-7.0 * scale"), ("block < 3u; block++", "block < 2u; block++")],
)
def test_a_gpu_that_computes_wrongly_is_not_used(stage, tab, content, mistake):
    fault = load(stage, tab, stage.writer(content), MISCOMPILE % mistake)
    assert re.search("failed its self-check.*wllama", fault["message"])


def test_a_file_that_is_cut_short_is_refused(stage, tab, content):
    fault = load(stage, tab, stage.writer(content[:-1000]))
    assert fault["error"] == "crashed"
    assert "the file ends in the middle of blk.0" in fault["message"]


def test_a_lost_gpu_is_reported(profile, stage, tab, content):
    assert load(stage, tab, stage.writer(content)) is None
    profile.browser.new_browser_cdp_session().send("Browser.crashGpuProcess")
    assert tab.evaluate("generate", prompt("Hello", 200))["error"] == "gpu-lost"
