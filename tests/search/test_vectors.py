"""Holds the server to the results that web/src/search/vectors.test.ts holds the browser to."""

import json
from pathlib import Path

import pytest

from tabside.search.calibration import Calibration
from tabside.search.judge import Asked, Reading, judge
from tabside.search.query import keywords, read_query
from tabside.search.quote import quote_text, quoted_range
from tabside.text.passage import Line
from tabside.text.terms import terms

VECTORS = json.loads((Path(__file__).parents[1] / "vectors/search.json").read_bytes())


@pytest.mark.parametrize("case", VECTORS["queries"], ids=lambda case: case["question"])
def test_queries(case):
    query = read_query(case["question"], case["earlier"], case["lang"])
    found = terms(keywords(query.question, query.lang), query.lang)
    assert [query.in_full, query.leans, query.value(True), found] == case["expected"]


@pytest.mark.parametrize("case", VECTORS["verdicts"], ids=lambda case: case["question"])
def test_verdicts_and_quotes(case):
    readings = [
        Reading(**each | {"lines": [Line(**line) for line in each["lines"]]})
        for each in case["readings"]
    ]
    calibration = Calibration(**VECTORS["calibrations"][case["calibration"]])
    verdict = judge(readings, case["runners_up"], Asked(**case["asked"]), case["size"], calibration)
    lines, lang = verdict.scored[verdict.reading], readings[verdict.reading].lang
    assert quote_text(lines, quoted_range(lines, verdict.line, lang)) == case["quote"]
    assert verdict.confidence == pytest.approx(case["confidence"], abs=1e-6)
