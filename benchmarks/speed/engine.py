"""Times Tabside's WebGPU engine and wllama on the same model, in one browser.

python benchmarks/speed/engine.py smollm2-1.7b [--bandwidth 3350] [--kernels]
"""

import gzip
from pathlib import Path

import typer
from harness import build, model_page

from tabside.bundle import STATIC

PASSAGE = (
    "The ferry leaves Pine Island at half past seven on weekdays, and an hour later on Sunday. "
    "Bicycles travel free, but they must be wheeled aboard before the cars. If fog closes the "
    "channel, the harbour office refunds every ticket at the window beside the old lighthouse, "
    "or exchanges it for the next crossing that has room."
)


def compare_engines(frame, site, scale=1.0):
    """Prints both engines' figures with their ratios, and returns Tabside's."""
    figures = {}
    for name in ("wllama", "tabside"):
        # The first start compiles shaders, which the browser then keeps.
        starts = [frame.evaluate("a => engines.load(...a)", [site, "writer", name]) for _ in "12"]
        figures[name] = frame.evaluate("a => engines.speeds(...a)", [PASSAGE, scale])
        figures[name] |= {"first start": starts[0], "later start": starts[1]}
    frame.evaluate("engines.engine.close()")
    for job, ours in figures["tabside"].items():
        theirs, is_time = figures["wllama"][job], job.endswith("start")
        ratio, unit = (theirs / ours, "ms") if is_time else (ours / theirs, "tokens a second")
        print(f"{job}: {ours:.1f} {unit} against wllama's {theirs:.1f}, {ratio:.2f} times as fast")
    size = len(gzip.compress((STATIC / "engines/webgpu/worker.js").read_bytes()))
    print(f"The engine's download: {size / 1000:.0f} kB")
    return figures["tabside"]


def main(
    model: str,
    bandwidth: float = typer.Option(0, help="Of the GPU's memory, in GB a second"),
    kernels: bool = typer.Option(False, help="Time each kernel, and not the engines"),
    scale: float = 1.0,
    chromium: Path | None = None,
    rebuild: bool = True,
):
    if rebuild:
        build()
    with model_page(model, "writer", chromium) as (page, files):
        if kernels:
            for count, times in page.evaluate("kernels.kernelTimes(20)").items():
                print(f"{count} tokens, in microseconds: {times}")
            return
        writing = compare_engines(page.main_frame, "default", scale)["writing"]
        used = writing * sum(file.stat().st_size for file in files) / 1e9
        share = f", {used / bandwidth:.0%} of the bandwidth" if bandwidth else ""
        print(f"Writing reads {used:.0f} GB of weights a second{share}")


if __name__ == "__main__":
    typer.run(main)
