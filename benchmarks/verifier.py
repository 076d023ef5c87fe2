"""How many true answers the verifier alone passes, and how many false ones.

python benchmarks/verifier.py FILE [--least 0]

FILE has the rows that `checker.mjs` reads. An answer passes if none of its sentences has a logit
under `--least`.
"""

import gzip
import json
import re
from pathlib import Path
from statistics import mean

import typer

from tabside.models import catalogue
from tabside.models.claims import claim_pair
from tabside.models.library import prepare
from tabside.models.pairs import PairEncoder
from tabside.models.runtime import OnnxModel, load_tokenizer
from tabside.tuning.verifier.examples import claims_in, evidence_in, sentences_in
from tabside.tuning.writer.mining import Section

MARKER = re.compile(r"^\s*(?:[-*•]|\d{1,2}[.)])\s+| ?\((?:passage|source)s? [^)]*\)", re.I)


def section(passage):
    if isinstance(passage, str):
        return Section(heading="", text=passage)
    heading = f"{passage['title']} › {passage['section']}"
    return Section(heading=heading, text="\n".join(passage["sentences"]))


def main(file: Path, least: float = 0):
    folder = prepare(catalogue.verifier("verifier-en")).folder
    encoder, network = PairEncoder(load_tokenizer(folder)), OnnxModel(folder, pairs=True)

    def passes(answer, row):
        lines = [MARKER.sub("", line) for line in answer.splitlines()]
        sentences = [each for line in lines if line.strip() for each in sentences_in(line)]
        claims = claims_in(
            sentences, row["question"], evidence_in([*map(section, row["passages"])])
        )
        pairs = [claim_pair(encoder, claim) for claim in claims]
        return all(logits[0] >= least for logits in network.logits(pairs))

    passed = {"supported": [], "unsupported": []}
    with (gzip.open if file.suffix == ".gz" else open)(file, "rt", encoding="utf-8") as lines:
        for row in (row for row in map(json.loads, lines) if row.get("lang", "en") == "en"):
            passed[row.get("kind", "supported")].append(passes(row["answer"], row))
            if "twin" in row:
                passed["unsupported"].append(passes(row["twin"], row))
    true, false = map(mean, passed.values())
    print(f"It passes {true:.1%} of the true answers, and {false:.1%} of the false ones.")
    print(f"Balanced accuracy {(true + 1 - false) / 2:.3f}")


if __name__ == "__main__":
    typer.run(main)
