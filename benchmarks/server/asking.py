"""Times /ask for typed questions, and for one of 2,000 characters.

python benchmarks/server/asking.py DATA QUESTIONS [--beside URL]

URL is another Tabside that serves the same site, such as an earlier release. The two take turns.
"""

from pathlib import Path
from statistics import median

import httpx
import typer
from harness import API, serving, timed

from tabside.evals.cases import read_cases
from tabside.settings import MAX_QUESTION_LENGTH

ASKED, LONG_ONES = 40, 5


def medians(clients, questions):
    def ask(http, question):
        http.post(f"{API}/ask", json={"question": question}).raise_for_status()

    times = [[timed(ask, http, question)[1] for http in clients] for question in questions]
    return [1000 * median(column) for column in zip(*times, strict=True)]


def main(data: Path, questions: Path, beside: str | None = None):
    typed = [case.question for case in read_cases(questions)]
    long = [" ".join(typed[start::2])[:MAX_QUESTION_LENGTH] for start in range(LONG_ONES)]
    with serving(data) as (http, _), httpx.Client(base_url=beside or "", timeout=120) as other:
        clients = [http, other] if beside else [http]
        medians(clients, typed[-2:])
        usual = medians(clients, typed[:ASKED])
        [longest] = medians([http], long)
    print(f"Median: {usual[0]:.0f} ms")
    print(f"2,000 characters: {longest:.0f} ms, {longest / usual[0]:.1f} times as long")
    if beside:
        print(
            f"The other: {usual[1]:.0f} ms. This one takes {usual[0] / usual[1]:.2f} times as long"
        )


if __name__ == "__main__":
    typer.run(main)
