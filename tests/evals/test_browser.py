"""The real widget in Chromium."""

import json
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from engines.tiny_llama import parrot
from playwright.sync_api import Error

from tabside.chromium import launch
from tabside.errors import TabsideError
from tabside.evals import browser_setup
from tabside.evals.widget_driver import WidgetDriver

pytestmark = pytest.mark.slow

DEVICE = ("--tier", "device", "--writer", "smollm2-135m")
LOAF = [{"question": "How much does a sourdough loaf cost?", "answers": ["6"]}]


@pytest.fixture
def inject(monkeypatch):
    """Runs a script in every frame of the evaluation's browser, to cause a fault."""

    def inject(script):
        @contextmanager
        def launch_with_script(*arguments):
            with launch(*arguments) as browser:
                browser.add_init_script(script)
                yield browser

        monkeypatch.setattr(browser_setup, "launch", launch_with_script)

    return inject


@pytest.fixture
def before_asking(monkeypatch):
    """Calls `fault(panel's frame)` just before the question on that line."""
    ask = WidgetDriver.ask

    def before_asking(line, fault):
        def faulty(visitor, case):
            if case.line == line:
                fault(visitor.page.frames[1])
            return ask(visitor, case)

        monkeypatch.setattr(WidgetDriver, "ask", faulty)

    return before_asking


def replies(file):
    return [json.loads(line)["reply"] for line in Path(file).read_text().splitlines()]


def test_the_widget_quotes_as_the_server_does(evaluate):
    evaluate("--results", "server.jsonl")
    figures = evaluate("--browser", "--results", "widget.jsonl", "--json")
    quoted = replies("widget.jsonl")
    assert [r["text"] for r in quoted[:2]] == [r["text"] for r in replies("server.jsonl")[:2]]
    assert quoted[0]["sources"][0]["url"].startswith("http://127.0.0.1:")
    # With every reply at hand, no browser is looked for.
    again = evaluate("--browser", "--results", "widget.jsonl", "--json", "--chromium", "nowhere")
    assert again == figures


def test_a_model_runs_on_the_cpu_without_changing_the_site(
    evaluate, bakery, before_asking, tmp_path
):
    model = parrot(tmp_path, "A sourdough loaf costs 6 euros.")
    options = ("--tier", "device", "--writer", model, "--cpu", "--profile", "kept", "--json")
    figures = evaluate(*options, questions=LOAF)
    assert (figures["setup"]["writer"], figures["all"]["right"]) == (model, 1)
    assert bakery.store.sites.get("default") == bakery.site

    # This time the stored model starts by itself. Then it breaks, and the widget falls back.
    broken = """() => { Worker.prototype.postMessage = function () {
        this.dispatchEvent(new ErrorEvent("error", { message: "Broken" }));
    }; }"""
    before_asking(1, lambda frame: frame.evaluate(broken))
    with pytest.raises(TabsideError, match=r"line 1\. The model stopped"):
        evaluate(*options, "--results", "r.jsonl", questions=LOAF)
    assert not Path("r.jsonl").exists()


def test_without_a_gpu_it_stops_with_the_panels_reason(evaluate, inject):
    inject("navigator.gpu.requestAdapter = async () => null")
    with pytest.raises(TabsideError, match=r"does not offer the model: .*graphics processor"):
        evaluate(*DEVICE)


def test_a_gpu_that_does_not_take_the_model_is_never_scored_as_one(evaluate, inject):
    # Stands in for a physical GPU in the panel's check. The engine's worker finds none.
    inject(
        """navigator.gpu.requestAdapter = async () => ({
            info: { vendor: "acme", architecture: "one" },
            features: new Set(["shader-f16"]),
            limits: { maxBufferSize: 2 ** 32, maxStorageBufferBindingSize: 2 ** 32 },
        })"""
    )
    with pytest.raises(TabsideError, match="the browser gave it no GPU"):
        evaluate(*DEVICE)


def test_a_question_that_hangs_stops_the_run_and_keeps_the_rest(evaluate, before_asking):
    def hang(frame):
        frame.evaluate("() => { window.fetch = () => new Promise(() => {}); }")
        frame.page.set_default_timeout(500)

    before_asking(2, hang)
    with pytest.raises(TabsideError, match=r"line 2\. Answering took over"):
        evaluate("--browser", "--results", "r.jsonl")
    assert len(replies("r.jsonl")) == 1


def test_a_crash_of_the_panel_is_reported(evaluate, before_asking):
    def crash(frame):
        session = frame.page.context.new_cdp_session(frame)
        with suppress(Error):
            session.send("Page.navigate", {"url": "chrome://crash"})

    before_asking(2, crash)
    with pytest.raises(TabsideError, match=r"line 2\. The browser failed: .*crashed"):
        evaluate("--browser", "--timeout", "20")


def test_a_browser_that_does_not_start_is_explained(evaluate):
    with pytest.raises(TabsideError, match="nowhere is not a program"):
        evaluate("--browser", "--chromium", "nowhere")
    Path("wrapper").write_text("#!/bin/sh\necho 'libvulkan is missing' >&2\nexit 1\n")
    Path("wrapper").chmod(0o755)
    with pytest.raises(TabsideError, match=r"Cannot start .*libvulkan is missing"):
        evaluate("--browser", "--chromium", "./wrapper")
