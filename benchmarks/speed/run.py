"""Times Tabside and the plain recipe on the same model and cases, in one browser.

python benchmarks/speed/run.py questions.jsonl --data DIR --plain-writer smollm2-360m
python benchmarks/speed/run.py commands.jsonl --data DIR
python benchmarks/speed/run.py commands.jsonl --cpu --cases 10 --plain-writer smollm2-360m
"""

import time
from pathlib import Path
from statistics import median

import numpy as np
import typer
from engine import compare_engines
from harness import add_scripts, build, model_page

from tabside.evals.browser_setup import open_widget
from tabside.evals.cases import read_cases, sample
from tabside.evals.commands.cases import is_commands_file, read_commands
from tabside.evals.commands.driver import open_command_driver
from tabside.evals.commands.run import plan_commands
from tabside.evals.options import BrowserOptions
from tabside.evals.run import plan
from tabside.index import encoders
from tabside.models import catalogue
from tabside.settings import for_actions
from tabside.store.store import Store

# From when the page is up, which is before any model loads.
WATCH = """window.longTasks = [];
const note = (list) => longTasks.push(...list.getEntries().map((task) => task.duration));
onload = () => setTimeout(() => new PerformanceObserver(note).observe({ type: "longtask" }))"""


def timed(work, *arguments):
    started = time.perf_counter()
    return work(*arguments), time.perf_counter() - started


def plain_search(store, site):
    """Windows of 400 tokens with 40 of overlap, found by their vectors alone."""
    embedder = encoders.embedder_of(store.indexes.live(site.id))
    windows = []
    for page in store.pages.find(site):
        sections = store.pages.document(page.version).sections
        text = "\n".join(line for s in sections for block in s.blocks for line in block.lines)
        spans = embedder.token_spans(text)
        windows += [
            text[spans[at][0] : spans[at : at + 400][-1][1]] for at in range(0, len(spans), 360)
        ]
    vectors = embedder.embed_passages(windows)

    def search(question):
        cosines = vectors @ embedder.embed_queries([question])[0]
        return [windows[at] for at in np.argsort(-cosines)[:4] if cosines[at] >= 0.75]

    return search


def report(frame, ours):
    print(f"Tabside: median {median(ours):.3f} s over {len(ours)} cases")
    print("Main-thread tasks over 50 ms:", [round(ms) for ms in frame.evaluate("longTasks")])
    print("Cross-origin isolated:", frame.evaluate("crossOriginIsolated"))


def compare(frame, site, cpu, name, ours, inputs):
    """`ours` has Tabside's seconds for the cases that `inputs` makes for the plain recipe."""
    add_scripts(frame)
    role = "cpu_writer" if cpu else "writer"

    def run(make):
        return frame.evaluate(f"given => plain.{name}(given)", make())

    # The second round tells what is owed to the engine, and what to the prompts.
    for engine in ("wllama",) if cpu else ("wllama", "tabside"):
        frame.evaluate("given => engines.load(...given)", [site, role, engine])
        # As for Tabside, the first case fills the prompt cache and is not counted.
        run(inputs[-1])
        theirs = []
        for make in inputs:
            calls, seconds = timed(run, make)
            theirs.append(seconds)
            print(f"  {seconds:.2f} s {[(c['promptTokens'], c['outputTokens']) for c in calls]}")
        ratio = median(theirs) / median(ours)
        print(f"Plain recipe on {engine}: median {median(theirs):.3f} s, {ratio:.2f} times as long")


def answers(file, store, site, writer, cpu, cases, options, plain_writers):
    setup = plan(store, site, search=False, tier="device", browser=True, writer=writer, cpu=cpu)
    search = plain_search(store, site)
    first, *questions = sample([c for c in read_cases(file) if c.kind == "answerable"], 3 * cases)
    with open_widget(store, site, setup, options, lambda _: None) as visitor:
        visitor.ask(first)
        reached = []
        for case in questions:
            reply, seconds = timed(visitor.ask, case)
            if reply["tier"] != "quote":
                steps = reply["trace"]
                reached.append((case, seconds))
                calls = [(s.get("promptTokens"), s.get("outputTokens"), s["ms"]) for s in steps]
                print(f"  {reply['tier']} {seconds:.2f} s {calls}")
            if len(reached) == cases:
                break
        inputs = [
            lambda asked=case.question: {"question": asked, "passages": search(asked)}
            for case, _ in reached
        ]
        report(visitor.page.frames[1], ours := [seconds for _, seconds in reached])
    for name in plain_writers or [for_actions(setup.writer)]:
        print(f"The plain recipe with {name}")
        with model_page(name, "cpu_writer" if cpu else "writer", options.chromium) as (page, _):
            compare(page.main_frame, "default", cpu, "answer", ours, inputs)


def commands(file, store, site, writer, cpu, cases, options, plain_writers, score_all):
    everything = read_commands(file)
    chosen = sample(everything, cases)
    setup = plan_commands(store, site, everything, "device", writer, cpu)
    with open_command_driver(store, setup, options, print) as operator:
        operator.give(everything[-1])
        results = {c.line: timed(operator.give, c) for c in (everything if score_all else chosen)}
        wrong = [c.id for c in everything if c.line in results and c.faults(results[c.line][0])]
        print(f"Tabside is right on {len(results) - len(wrong)} of {len(results)}. Wrong: {wrong}")
        report(operator.page, ours := [results[c.line][1] for c in chosen])
    is_tuned = isinstance(catalogue.find(setup.writer), catalogue.TunedProfile)
    for name in plain_writers or [setup.writer] * (not is_tuned):
        setup = plan_commands(store, site, everything, "device", name, cpu)
        with open_command_driver(store, setup, options, print) as operator:
            inputs = [lambda c=c: {"say": c.say, "scene": c.scene} for c in chosen]
            compare(frame := operator.page.main_frame, site.name, cpu, "command", ours, inputs)
            if not cpu:
                compare_engines(frame, site.name)


def main(
    file: Path,
    data: Path = Path(".tabside"),
    writer: str | None = None,
    cpu: bool = False,
    cases: int = 30,
    chromium: Path | None = None,
    score_all: bool = False,
    rebuild: bool = True,
    plain_writer: list[str] | None = None,
):
    if rebuild:
        build()
    store = Store(data)
    options = BrowserOptions(chromium, None, 900, print, init_script=WATCH, isolated=cpu)
    arguments = (
        file,
        store,
        store.sites.ensure("default"),
        writer,
        cpu,
        cases,
        options,
        plain_writer,
    )
    if is_commands_file(file):
        commands(*arguments, score_all)
    else:
        answers(*arguments)


if __name__ == "__main__":
    typer.run(main)
