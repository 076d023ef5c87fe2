"""The real command, in a process of its own."""

import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import httpx
from databases import free_port
from sqlalchemy import select

from tabside.store import schema

COMMAND = [sys.executable, "-m", "tabside"]


def start(*arguments, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    return subprocess.Popen([*COMMAND, *map(str, arguments)], **pipes | options)


def until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result


def is_up(url):
    with suppress(httpx.TransportError):
        return httpx.get(f"{url}/healthz").is_success


@contextmanager
def serving(database, *arguments, **options):
    port = free_port()
    with start(
        "serve", "--database", database, "--writer", "none", "--port", port, *arguments, **options
    ) as process:
        try:
            process.url = f"http://127.0.0.1:{port}"
            until(lambda: process.poll() is not None or is_up(process.url))
            assert process.poll() is None, process.communicate()
            yield process
        finally:
            process.kill()


def library(count, edition=1):
    """Pages that differ from each other, and from one edition to the next."""
    return {
        f"{n}.md": f"# Room {n}\n\n"
        + "\n\n".join(
            f"## Shelf {k}\n\nShelf {k} of room {n} holds {edition * 1000 + n + k} books."
            for k in range(4)
        )
        for n in range(count)
    }


def contents(store):
    """What the index holds, apart from its ids."""
    page, passage = schema.pages.c, schema.passages.c
    with store.database.reading() as db:
        texts = db.execute(select(page.path, passage.text).join(schema.pages)).all()
        return sorted(texts), sorted(db.scalars(select(schema.vectors.c.hash)))
