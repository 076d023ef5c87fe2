"""What the server's benchmarks share."""

import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median

import httpx
import numpy as np

from tabside.store.store import Store

API = "/api/v1/sites/default"


def timed(work, *arguments):
    started = time.perf_counter()
    return work(*arguments), time.perf_counter() - started


def median_ms(work, inputs):
    work(inputs[-1])
    return 1000 * median(timed(work, each)[1] for each in inputs)


def passages(data):
    """Every passage of the default site, in the order of the corpus's rows."""
    store = Store(data)
    index = store.indexes.live(store.sites.get("default").id)
    ids = [entry.id for entry in store.passages.entries(index)]
    slices = (ids[at : at + 5000] for at in range(0, len(ids), 5000))
    return [found.passage for some in slices for found in store.passages.fetch(some)]


def fill_with_random_vectors(data):
    """Real ones take 20 minutes for 20,000, and an exact scan takes as long whatever they are."""
    store = Store(data)
    index = store.indexes.live(store.sites.get("default").id)
    pending, draw = store.vectors.pending(index), np.random.default_rng(0).standard_normal
    for at in range(0, len(pending), 5000):
        hashes = store.vectors.texts(pending[at : at + 5000])
        matrix = draw((len(hashes), index.dimensions), np.float32)
        matrix /= np.linalg.norm(matrix, axis=1, keepdims=True)
        store.vectors.add(index, index.weights, dict(zip(hashes, matrix, strict=True)))


def peak_megabytes(process):
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) // 1000


@contextmanager
def serving(data, *arguments):
    """A client of the real command, and its process."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = ["--data", data, "--writer", "none", "--port", str(port), *arguments]
    command = [sys.executable, "-m", "tabside", "serve", *options]
    with (
        subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.STDOUT) as process,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=120) as http,
    ):
        try:
            while process.poll() is None:
                with suppress(httpx.TransportError):
                    if http.get("/healthz").is_success:
                        break
                time.sleep(0.2)
            yield http, process
        finally:
            process.kill()
