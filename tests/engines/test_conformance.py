"""One suite for every engine. wllama and the relay have real weights, and the rest stand-ins."""

import subprocess
from pathlib import Path

import pytest

from tabside.bundle import STATIC

pytestmark = pytest.mark.slow

WEB = Path(__file__).parents[2] / "web"
STAND_INS = Path(__file__).parent / "stand_ins"
SDKS = {"litert": "@litert-lm/core", "webllm": "@mlc-ai/web-llm"}
HELLO = {"messages": [{"role": "user", "content": "Hello"}], "maxTokens": 2}


def bundled(*arguments):
    return subprocess.check_output(
        [WEB / "node_modules/.bin/esbuild", "--bundle", *arguments], cwd=WEB
    )


@pytest.fixture
def writer(stage):
    """Serves an engine's real files, and describes a model whose files are these."""

    def writer(engine, files):
        for path in STATIC.glob(f"engines/{engine}/*"):
            stage.files[f"/static/engines/{engine}/{path.name}"] = path.read_bytes()
        offered = [stage.offer(content, name) for name, content in files.items()]
        follows = "grammar" if engine == "webllm" else "schema"
        return {
            "engine": engine,
            "follows": follows,
            "context": 256,
            "languages": ["en"],
            "files": offered,
        }

    return writer


@pytest.fixture
def stand_in(stage, tab, writer):
    def stand_in(engine):
        described = writer(engine, {})
        if engine in SDKS:
            alias = f"--alias:{SDKS[engine]}={STAND_INS / engine}.js"
            worker = bundled(f"src/models/engines/{engine}/worker.ts", alias)
            stage.files[f"/static/engines/{engine}/worker.js"] = worker
        else:
            tab.evaluate(bundled(STAND_INS / f"{engine}.js").decode())
        assert load(tab, described) is None
        return described

    return stand_in


def load(tab, writer):
    return tab.evaluate("writer => load(writer, 'gpu')", writer)


@pytest.mark.parametrize("engine", ["litert", "webllm", "prompt-api"])
def test_an_engine_conforms(tab, stand_in, engine):
    stand_in(engine)
    assert tab.evaluate("problems(engine)") == []


def test_the_cloud_relay_conforms(tab, stage, serve, llama_server):
    server = serve({"a.md": "# A\n\nSome text."}, cloud=llama_server)
    server.store.sites.configure(server.site, {"cloud_actions": True})
    # The stage's policy keeps the page to its own origin.
    tab.page.route(
        "**/api/**",
        lambda r: r.fulfill(
            response=r.fetch(url=server.url + r.request.url[r.request.url.index("/api/") :])
        ),
    )
    assert tab.evaluate("cloud().then(problems)") == []


def test_the_real_litert_runs_as_far_as_the_models_magic_number(tab, writer):
    fault = load(tab, writer("litert", {"model.litertlm": bytes(1024)}))
    assert fault["error"] == "crashed"
    assert "magic number" in fault["message"].lower()


def test_the_real_webllm_reads_our_files_as_far_as_the_models_library(tab, writer):
    files = {"mlc-chat-config.json": b"{}"}
    assert "has no model.wasm" in load(tab, writer("webllm", files))["message"]
    fault = load(tab, writer("webllm", files | {"model.wasm": b"none"}))
    assert (fault["error"], "magic word" in fault["message"]) == ("crashed", True)


def test_the_real_prompt_api_without_a_model_fails_with_its_cause(tab, writer):
    assert "did not load" in load(tab, writer("prompt-api", {}))["message"]


@pytest.mark.parametrize("engine", SDKS)
def test_a_lost_gpu_or_a_dead_worker_is_reported_and_a_new_start_works(tab, stand_in, engine):
    described = stand_in(engine)
    losing = HELLO | {"messages": [{"role": "user", "content": "lose the GPU"}]}
    assert tab.evaluate("generate", losing)["error"] == "gpu-lost"

    assert load(tab, described) is None
    tab.evaluate("""() => {
        worker.terminate();
        const { setInterval } = window;
        window.setInterval = (tick) => setInterval(tick, 1);
    }""")
    assert "does not answer" in tab.evaluate("generate", HELLO)["message"]
    tab.goto(tab.url)
    assert load(tab, described) is None
    assert tab.evaluate("generate", HELLO)["text"] == "1 2 "
