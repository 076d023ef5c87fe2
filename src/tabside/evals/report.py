"""Writes a run's failures as one page that needs nothing else."""

import json
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from tabside.errors import TabsideError
from tabside.evals.scoring import FIRST_PASSAGES
from tabside.evals.summary import Summary

_templates = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters["pretty"] = lambda value: json.dumps(value, indent=2, ensure_ascii=False)


def write_report(summary: Summary[Any], questions: Path, file: Path) -> None:
    page = _templates.get_template(summary.template).render(
        summary=summary, name=questions.name, first_passages=FIRST_PASSAGES
    )
    try:
        file.write_text(page, "utf-8")
    except OSError as error:
        raise TabsideError(f"Cannot write {file}: {error.strerror}") from None
