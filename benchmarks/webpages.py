"""How much of saved web pages' real text extraction keeps, and how much of the rest it drops.

    python benchmarks/webpages.py FOLDER

FOLDER holds gzipped pages and a labels.jsonl that gives each one's `file` and the snippets that
its text should be `with` and `without`, as in trafilatura's evaluation set.
"""

import argparse
import gzip
import json
from pathlib import Path

from tabside.content.extract import formats
from tabside.content.extract.page import tidy


def page_text(path: Path) -> str:
    page = formats.extract(gzip.decompress(path.read_bytes()), "text/html")
    parts = [page.title]
    for section in page.sections:
        parts += [*section.headings, *(line for block in section.blocks for line in block.lines)]
    return " ".join(parts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    kept, dropped = [], []
    for row in map(json.loads, (folder / "labels.jsonl").read_text("utf-8").splitlines()):
        text = page_text(folder / row["file"])
        for results, wanted in ((kept, True), (dropped, False)):
            for snippet in row["with" if wanted else "without"]:
                results.append((tidy(snippet) in text) == wanted)
                if not results[-1]:
                    print(f"{'lost' if wanted else 'left in'}: {row['file']}: {snippet}")
    for name, results in (("wanted kept", kept), ("unwanted dropped", dropped)):
        print(f"{name}: {sum(results)} of {len(results)} ({sum(results) / len(results):.0%})")


if __name__ == "__main__":
    main()
