"""Writes a run's failures as one page that needs nothing else."""

import json
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from tabside.errors import TabsideError
from tabside.evals.scoring import FIRST_PASSAGES
from tabside.evals.summary import Summary

_templates = Environment(
    loader=FileSystemLoader(Path(__file__).parent),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters["pretty"] = lambda value: json.dumps(value, indent=2, ensure_ascii=False)


def write_report(summary: Summary, questions: Path, file: Path) -> None:
    failures = [row for row in summary.rows if row.score.correct is False]
    page = _templates.get_template("report.html").render(
        summary=summary,
        name=questions.name,
        # A wrong answer does more harm than a refusal, so those come first.
        failures=sorted(failures, key=lambda row: row.result.reply.get("status") == "not_found"),
        unlabelled=[row for row in summary.rows if row.score.correct is None],
        first_passages=FIRST_PASSAGES,
    )
    try:
        file.write_text(page, "utf-8")
    except OSError as error:
        raise TabsideError(f"Cannot write {file}: {error.strerror}") from None
