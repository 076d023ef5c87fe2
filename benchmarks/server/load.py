"""Times /ask for one client, then puts fifty on it, idle and while another site is indexed.

python benchmarks/server/load.py DATA FOLDER [--database URL]

The questions are made from DATA's headings. FOLDER is the other site. DATA is left as it was:
in a copy of it, passages that have no vector yet get a random one. With a URL, that copy is
served from that database, which must be empty.
"""

import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

import typer
from harness import API, fill_with_random_vectors, median_ms, passages, serving, timed

CLIENTS, SECONDS = 50, 15


def rush(http, ask, questions):
    times, end = defaultdict(list), time.monotonic() + SECONDS

    def visit(_):
        while time.monotonic() < end:
            reply, seconds = timed(ask, random.choice(questions))
            times[f"/ask {reply.status_code}"].append(seconds)
            if reply.status_code in (429, 503):
                time.sleep(int(reply.headers["Retry-After"]))

    with ThreadPoolExecutor(CLIENTS) as pool:
        visits = pool.map(visit, range(CLIENTS))
        while time.monotonic() < end:
            reply, seconds = timed(http.get, "/healthz")
            times[f"/healthz {reply.status_code}"].append(seconds)
            time.sleep(0.2)
        list(visits)
    for name, seconds in sorted(times.items()):
        middle, most = 1000 * median(seconds), 1000 * max(seconds)
        print(f"  {name}: {len(seconds)} replies, median {middle:.0f} ms, longest {most:.0f} ms")


def measure(data, questions, *arguments):
    with serving(data, *arguments) as (http, _):

        def ask(question):
            return http.post(f"{API}/ask", json={"question": question})

        def search(question):
            http.post(f"{API}/search", json={"question": question, "rerank": False})

        alone, bare = median_ms(ask, questions[:40]), median_ms(search, questions[:40])
        print(
            f"  /ask alone: {alone:.0f} ms, {alone / bare:.1f} times a bare /search's {bare:.0f} ms"
        )
        rush(http, ask, questions)


def main(data: Path, folder: Path, database: str | None = None):
    random.seed(0)
    headings = sorted({p.section for p in passages(data) if 15 < len(p.section) < 80})
    questions = [f"What should I know about {each}?" for each in random.sample(headings, 200)]
    with tempfile.TemporaryDirectory() as home:
        shutil.copytree(data, home, dirs_exist_ok=True)
        fill_with_random_vectors(Path(home))
        if database:
            subprocess.run([sys.executable, "-m", "tabside", "copy", home, database], check=True)
        where = ["--database", database] if database else []
        print("Idle")
        measure(home, questions, *where)
        print("While indexing")
        measure(home, questions, *where, "--site", "other", folder)


if __name__ == "__main__":
    typer.run(main)
