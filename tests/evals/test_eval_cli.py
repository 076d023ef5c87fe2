import json
import re
import sys
from pathlib import Path

import pytest
from selectolax.lexbor import LexborHTMLParser

from tabside.errors import TabsideError


def test_it_indexes_a_source_and_prints_a_table(evaluate, bakery):
    table = evaluate("--source", str(bakery.folder), data="fresh")
    assert re.search(r"answerable +2 +50.0% +50.0% +50.0% +0.0%", table)
    assert re.search(r"off-topic +1 +100.0%", table)
    assert re.search(r"all +3 +66.7%", table)


def test_figures_break_down_by_type_and_leave_out_unlabelled_rows(evaluate):
    loaf = "How much does a sourdough loaf cost?"
    questions = [
        {"question": loaf, "answers": ["6"], "type": "[bold]price"},
        {"question": loaf, "answers": ["9"], "type": "old price"},
        {"question": "When does the bakery open?"},
    ]
    figures = evaluate("--json", questions=questions)
    assert (figures["all"]["rows"], figures["all"]["correct"]) == (3, 0.5)
    assert figures["by_type"]["answerable, old price"]["wrong"] == 1
    assert "by_lang" not in figures
    assert "[bold]price" in evaluate(questions=questions)


def test_search_is_scored_on_the_answerable_rows(evaluate):
    figures = evaluate("--search", "--json")["all"]
    assert (figures["rows"], figures["answer_in_four"]) == (2, 0.5)
    assert figures["page_first"] == figures["ndcg_at_10"] == 1


def test_a_low_score_fails_the_build_but_leaves_the_report(evaluate):
    evaluate("--fail-under", "66")
    with pytest.raises(TabsideError, match=r"66\.67% of the rows are correct"):
        evaluate("--fail-under", "67", "--report", "r.html")
    assert Path("r.html").exists()


def test_the_report_shows_the_failures_as_text(evaluate):
    evaluate("--results", "r.jsonl")
    results = [json.loads(line) for line in Path("r.jsonl").read_text().splitlines()]
    markup = "</pre><script>alert(1)</script>"
    results[1]["reply"] |= {"text": markup, "trace": [{"draft": markup}]}
    results[1]["reply"]["sources"][0] |= {"title": markup, "url": markup}
    Path("r.jsonl").write_text("\n".join(map(json.dumps, results)))

    evaluate("--results", "r.jsonl", "--report", "r.html")
    page = LexborHTMLParser(Path("r.html").read_text("utf-8"))
    (failure,) = page.css("article")
    assert failure.css_first("h3").text() == "When does the bakery open?"
    assert failure.css_first("mark").text() == "<b>noon</b>"
    assert failure.text().count(markup) == 4
    assert page.css("script, [src], [href]") == []


def test_shards_join_and_a_cut_line_is_asked_again(evaluate):
    for part in "12":
        evaluate("--shard", f"{part}/2", "--results", f"{part}.jsonl")
    joined = Path("1.jsonl").read_text() + Path("2.jsonl").read_text()[:50]
    Path("all.jsonl").write_text(joined)

    figures = evaluate("--results", "all.jsonl", "--json")
    resumed = Path("all.jsonl").read_text()
    (added,) = resumed.removeprefix(joined).strip().splitlines()
    assert json.loads(added)["question"] == "When does the bakery open?"
    assert evaluate("--results", "all.jsonl", "--json") == figures
    assert Path("all.jsonl").read_text() == resumed


def test_results_of_another_setup_are_refused(evaluate, bakery):
    evaluate("--results", "r.jsonl")
    with pytest.raises(TabsideError, match="route was ask, and is now search"):
        evaluate("--results", "r.jsonl", "--search")
    (bakery.folder / "bread.md").write_text("# Bread\n\nA sourdough loaf costs 9 euros.")
    with pytest.raises(TabsideError, match="content was"):
        evaluate("--results", "r.jsonl", "--source", str(bakery.folder))
    bakery.store.sites.configure(bakery.site, {"threshold": 0.9})
    with pytest.raises(TabsideError, match="settings was"):
        evaluate("--results", "r.jsonl")


def test_bad_options_are_named_and_harm_no_file(evaluate):
    Path("notes.txt").write_text("Mine")
    for options, message in [
        ("--results notes.txt", "line 1: not a result"),
        ("--report q.jsonl", "must be different files"),
        ("--report nowhere/r.html", "its folder does not exist"),
        ("--cpu", "needs --tier device"),
        ("--search --browser", "without --browser"),
        ("--tier device", "offers no model"),
        ("--tier device --writer gpt", "Unknown writer 'gpt'"),
        ("--shard 5/5", "is empty"),
    ]:
        with pytest.raises(TabsideError, match=message):
            evaluate(*options.split())
    assert Path("notes.txt").read_text() == "Mine"


def test_without_playwright_it_names_the_extra(evaluate, monkeypatch):
    for module in ("evals.widget_driver", "evals.browser_setup", "chromium"):
        monkeypatch.delitem(sys.modules, f"tabside.{module}", raising=False)
    monkeypatch.setitem(sys.modules, "playwright.sync_api", None)
    with pytest.raises(TabsideError, match=r"pip install '.\[eval\]'"):
        evaluate("--browser")
