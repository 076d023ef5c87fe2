"""Puts many unrelated prompts to a model in one tab, and prints how its memory grows.

python benchmarks/speed/endurance.py MODEL [--cpu] [--prompts 1000]
"""

import subprocess
from pathlib import Path

import typer
from harness import build, model_page


def megabytes_after(page, prompts):
    """Of the tab's and the GPU's processes. A page's own measure never returns beside wllama."""
    page.evaluate("count => engines.askUnrelated(count)", prompts)
    page.request_gc()
    session = page.context.browser.new_browser_cdp_session()
    processes = session.send("SystemInfo.getProcessInfo")["processInfo"]
    ids = [str(each["id"]) for each in processes if each["type"] in ("renderer", "GPU")]
    sizes = subprocess.check_output(["ps", "-o", "rss=", "-p", ",".join(ids)])
    return sum(map(int, sizes.split())) / 1000


def main(
    model: str,
    cpu: bool = False,
    prompts: int = 1000,
    chromium: Path | None = None,
    rebuild: bool = True,
):
    if rebuild:
        build()
    role = "cpu_writer" if cpu else "writer"
    with model_page(model, role, chromium) as (page, _):
        page.evaluate("role => engines.load('default', role, 'tabside')", role)
        used = [megabytes_after(page, prompts // 10)]
        for done in range(2, 11):
            used.append(megabytes_after(page, prompts // 10))
            print(f"{done * prompts // 10}: {used[-1]:.0f} MB, {used[-1] / used[0]:.3f} times")


if __name__ == "__main__":
    typer.run(main)
