"""The engine's life and its faults, on a model with random weights."""

import random
import string

import pytest
from engines.tiny_llama import HEAD_SIZE, tiny_llama

from tabside.models.adopt_gguf import adopt_gguf

pytestmark = pytest.mark.slow

# A stand-in for a hardware GPU: SwiftShader lacks shader-f16, so it is told to read f16 as f32.
# llama.cpp then takes its WebGPU path, although the numbers that come out mean nothing.
PRETEND_F16 = """
const features = Object.getOwnPropertyDescriptor(GPUAdapter.prototype, "features").get;
Object.defineProperty(GPUAdapter.prototype, "features", {
  get() { return new Set([...features.call(this), "shader-f16"]); },
});
const { requestDevice } = GPUAdapter.prototype;
GPUAdapter.prototype.requestDevice = function (wanted) {
  const requiredFeatures = wanted.requiredFeatures.filter((name) => name !== "shader-f16");
  return requestDevice.call(this, { ...wanted, requiredFeatures });
};
const { createShaderModule } = GPUDevice.prototype;
GPUDevice.prototype.createShaderModule = function (shader) {
  const code = shader.code.replaceAll("enable f16;", "").replace(/\\bf16\\b/g, "f32");
  return createShaderModule.call(this, { ...shader, code });
};
"""


@pytest.fixture
def writer(stage, tmp_path):
    return stage.writer(tiny_llama(tmp_path))


def load(tab, writer, device="cpu", prelude=""):
    tab.evaluate("code => { prelude = code }", prelude)
    return tab.evaluate("([writer, device]) => load(writer, device)", [writer, device])


def prompt(text, tokens=1):
    return {"messages": [{"role": "user", "content": text}], "maxTokens": tokens}


def generate(tab, *arguments):
    return tab.evaluate("prompt => generate(prompt)", prompt(*arguments))


@pytest.mark.long
def test_unrelated_prompts_do_not_fill_the_heap(stage, tab, tmp_path):
    # Quick to run, yet with more KV state for each token than SmolLM2-1.7B has.
    layers, heads = 8, 64
    bytes_per_token = layers * heads * HEAD_SIZE * 2 * 2
    writer = stage.writer(tiny_llama(tmp_path, layers, heads))
    load(tab, writer, prelude="self.heapSize = () => Module.wasmMemory.buffer.byteLength;")
    letters = random.Random(0)

    def ask():
        text = "".join(letters.choices(string.ascii_letters, k=40))
        return generate(tab, text)["promptTokens"] * bytes_per_token

    ask()
    before = tab.page.workers[-1].evaluate("heapSize()")
    saved = sum(ask() for _ in range(24))
    assert tab.page.workers[-1].evaluate("heapSize()") - before < saved / 2


@pytest.mark.parametrize(("text", "tokens"), [("x" * 200, 1), ("x", 200)], ids=["read", "write"])
def test_it_generates_again_after_an_abort(tab, writer, text, tokens):
    load(tab, writer)
    expected = generate(tab, "Hello", 4)
    aborted = tab.evaluate(
        """prompt => {
            const stop = new AbortController();
            let replies = 0;
            worker.addEventListener("message", ({ data }) => {
                if (data.callbackId && ++replies === 8) stop.abort(new RangeError("Stop"));
            });
            return generate(prompt, stop.signal);
        }""",
        prompt(text, tokens),
    )
    assert aborted == {"error": "RangeError", "message": "Stop"}
    assert generate(tab, "Hello", 4) == expected


def test_a_shared_prefix_is_read_once(tab, writer):
    load(tab, writer)
    tab.evaluate(
        """worker.addEventListener("message", ({ data }) => {
            const reply = new TextDecoder().decode(data.result);
            window.cached = /"cache_n":(\\d+)/.exec(reply)?.[1] ?? window.cached;
        })"""
    )
    generate(tab, "x" * 100 + "one")
    tab.evaluate("engine.countTokens([{ role: 'user', content: 'Unrelated' }])")
    generate(tab, "x" * 100 + "two")
    assert int(tab.evaluate("cached")) > 100


def test_a_browser_without_jspi_gets_the_other_build(stage, tab, writer):
    requests = []
    tab.page.on("request", lambda request: requests.append(request.url))
    hide = "delete WebAssembly.Suspending;"
    tab.evaluate(hide)
    assert load(tab, writer, prelude=hide) is None
    assert generate(tab, "Hello")["outputTokens"] == 1
    assert any("compat" in url for url in requests)
    assert all(f"//127.0.0.1:{stage.server_port}/" in url for url in requests)


def test_calls_made_together_all_finish(tab, writer):
    load(tab, writer)
    prompts = [prompt("One", 2), prompt("Three", 3)]
    results = tab.evaluate("all => Promise.all(all.map(each => generate(each)))", prompts)
    assert [result["outputTokens"] for result in results] == [2, 3]


def test_an_abort_during_start_up_ends_the_worker(tab, writer):
    result = tab.evaluate(
        """async writer => {
            const stop = new AbortController();
            let ended = false;
            window.Worker = class extends Worker {
                postMessage(...message) { super.postMessage(...message); stop.abort(); }
                terminate() { super.terminate(); ended = true; }
            };
            const options = { device: "cpu", signal: stop.signal, onProgress() {} };
            const { error } = await loadEngine(writer, options).catch(failure);
            return { error, ended };
        }""",
        writer,
    )
    assert result == {"error": "AbortError", "ended": True}


def test_a_prompt_that_is_too_long_is_refused_and_no_more(tab, writer):
    load(tab, writer)
    assert "exceeds the available context" in generate(tab, "x" * 300)["message"]
    assert generate(tab, "Hello")["outputTokens"] == 1


def test_a_closed_engine_rejects(tab, writer):
    load(tab, writer)
    tab.evaluate("engine.close()")
    assert generate(tab, "Hello")["error"] == "crashed"


def test_a_file_that_is_not_a_model_is_refused(stage, tab):
    assert load(tab, stage.writer(bytes(1024))) == {
        "error": "crashed",
        "message": "The model did not load: it is not a GGUF file",
    }


def test_a_model_that_llama_cpp_cannot_load_is_refused(stage, tab, tmp_path):
    result = load(tab, stage.writer(tiny_llama(tmp_path)[:-1000]))
    assert result["error"] == "crashed"
    assert "not within the file bounds" in result["message"]


def test_a_missing_wasm_file_is_reported(stage, tab, writer):
    stage.files = {path: body for path, body in stage.files.items() if ".wasm" not in path}
    assert load(tab, writer)["error"] == "crashed"


@pytest.mark.parametrize(
    "fault", ["Module.onAbort(new Error('Injected'))", "setTimeout(() => { throw 'Injected' })"]
)
def test_a_crash_rejects_this_call_and_the_next_one_restarts_the_model(tab, writer, fault):
    load(tab, writer, prelude=f"self.fail = () => {{ onmessage = () => {fault} }};")
    tab.page.workers[0].evaluate("fail()")
    result = generate(tab, "Hello")
    assert result["error"] == "crashed"
    assert "Injected" in result["message"]
    assert generate(tab, "Hello")["outputTokens"]


def test_a_worker_that_dies_silently_is_noticed(tab, writer):
    load(tab, writer)
    tab.evaluate(
        """() => {
            worker.terminate();
            const every = setInterval;
            window.setInterval = (tick) => every(tick, 1);
        }"""
    )
    assert generate(tab, "Hello")["error"] == "crashed"


def test_a_software_adapter_is_rejected(tab, writer):
    assert tab.evaluate("writer => checkGpu(writer)", writer) == {"ok": False, "reason": "software"}


def test_the_cpu_never_stands_in_for_the_gpu(tab, writer):
    fault = load(tab, writer, "gpu")
    assert fault["error"] == "gpu-lost"
    assert "because its token_embd.weight has GGML type 0. Nor can wllama." in fault["message"]


def test_it_takes_over_on_the_gpu_and_reports_its_loss(profile, tab, writer):
    assert load(tab, writer, "gpu", PRETEND_F16) is None
    assert "Tabside's engine cannot run Tiny" in tab.evaluate("engine.fallback")
    assert generate(tab, "Hello")["outputTokens"] == 1
    profile.browser.new_browser_cdp_session().send("Browser.crashGpuProcess")
    assert generate(tab, "Again", 200)["error"] == "gpu-lost"


def test_a_model_that_was_split_writes_what_the_whole_one_does(stage, tab, tmp_path):
    def written(files):
        assert load(tab, stage.writer(b"") | {"files": files}) is None
        prompt = {"messages": [{"role": "user", "content": "Hello"}], "maxTokens": 8}
        return tab.evaluate("generate", prompt)

    whole = tiny_llama(tmp_path, layers=4)
    (folder := tmp_path / "parts").mkdir()
    adopt_gguf([tmp_path / "model.gguf"], folder, largest_file=len(whole) // 2)
    parts = [stage.offer(path.read_bytes(), path.name) for path in sorted(folder.iterdir())]
    assert len(parts) > 2
    assert max(part["size"] for part in parts) <= len(whole) // 2
    assert written(parts)["text"] == written([stage.offer(whole, "whole")])["text"]
