"""Compares the pages found, and the bytes sent for a first result, with Pagefind's in Chromium.

python benchmarks/server/beside_pagefind.py QUESTIONS FOLDER DATA

DATA holds FOLDER's index. Pagefind wants every word to match and is made for keywords, so it is
also given each question without its stop words. Bytes are counted as gzip would send them.
"""

import gzip
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import mean
from urllib.parse import urlsplit

import typer
from bm25s.stopwords import STOPWORDS_EN_PLUS
from harness import API, serving

from tabside.chromium import launch
from tabside.evals.cases import read_cases, sample

SEARCH = """async (words) => {
  const { results } = await (await import("/pagefind.js")).search(words);
  return Promise.all(results.slice(0, 4).map(async (each) => (await each.data()).url));
}"""


def report(name, cases, found, sent):
    pages = [[Path(urlsplit(url).path).name for url in urls] for urls in found]
    first, four = (
        mean(bool({*case.pages} & {*top[:depth]}) for case, top in zip(cases, pages, strict=True))
        for depth in (1, 4)
    )
    print(f"{name}: right page first {first:.1%}, in four {four:.1%}; {sent / 1000:.1f} kB")


def keywords(question):
    words = question.replace("?", " ").split()
    return " ".join(word for word in words if word.lower() not in STOPWORDS_EN_PLUS)


def pagefind(folder, cases):
    with tempfile.TemporaryDirectory() as built, launch() as browser:
        command = [sys.executable, "-m", "pagefind", "--site", folder, "--output-path", built]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        Path(built, "index.html").touch()
        sizes = []

        def send(route):
            file = Path(built + urlsplit(route.request.url).path)
            sizes.append(len(gzip.compress(file.read_bytes())))
            route.fulfill(path=file)

        browser.route("**/*", send)
        page = browser.new_page()
        for name, words in (("Pagefind", str), ("Pagefind, keywords", keywords)):
            sizes.clear()
            page.goto("http://localhost/index.html")
            found = [page.evaluate(SEARCH, words(cases[0].question))]
            sent = sum(sizes)
            found += [page.evaluate(SEARCH, words(case.question)) for case in cases[1:]]
            report(name, cases, found, sent)


def tabside(data, cases):
    with serving(data) as (http, _), launch() as browser:
        replies = []
        browser.on("response", lambda reply: replies.append(reply))
        page = browser.new_page()
        # The server's own page holds the widget.
        page.goto(str(http.base_url))
        page.wait_for_function("() => window.Tabside")
        page.evaluate("(question) => Tabside.ask(question)", cases[0].question)
        sent = sum(len(gzip.compress(reply.body())) for reply in replies[1:] if reply.ok)
        results = [http.post(f"{API}/search", json=case.asked()).json() for case in cases]
        report("Tabside", cases, [[p["url"] for p in each["passages"]] for each in results], sent)


def main(questions: Path, folder: Path, data: Path):
    cases = sample([c for c in read_cases(questions) if c.kind == "answerable" and c.pages], 100)
    pagefind(folder, cases)
    tabside(data, cases)


if __name__ == "__main__":
    typer.run(main)
