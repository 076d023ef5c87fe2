"""Reads the project's Markdown pages: their prose, their code blocks and their commands."""

import re
import shlex
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import typer
from markdown_it import MarkdownIt

from tabside.cli.main import app

CLI = typer.main.get_command(app)
ROOT = Path(__file__).parents[2]
PATTERNS = ("*.md", "docs/**/*.md", "benchmarks/*/README.md", "examples/*/README*", "web/README.md")
PAGES = sorted(
    path.relative_to(ROOT).as_posix() for pattern in PATTERNS for path in ROOT.glob(pattern)
)


@dataclass(frozen=True)
class Block:
    page: str
    language: str
    title: str
    """From a fence such as ```csv title="cards.csv"."""
    text: str

    def __str__(self):
        return f"{self.page}:{self.title or self.language}"


@cache
def tokens(page):
    return MarkdownIt().enable("table").parse((ROOT / page).read_text("utf-8"))


def inline(page):
    return [child for token in tokens(page) for child in token.children or ()]


def code_spans(page):
    return [token.content for token in inline(page) if token.type == "code_inline"]


def blocks(*pages):
    found = []
    for page in pages or PAGES:
        for token in tokens(page):
            if token.type == "fence":
                language, title = re.fullmatch(r'(\w*)(?: title="(.+)")?', token.info).groups("")
                found.append(Block(page, language, title, token.content))
    return found


def table_rows(page, heading):
    """The cells, as Markdown, of every table on the page whose first column has this heading."""
    rows, wanted = [], False
    for before, token in zip(tokens(page), tokens(page)[1:], strict=False):
        if token.type == "table_open":
            first = None
        elif token.type == "tr_open":
            row = []
        elif before.type == "th_open" and first is None:
            first = token.content
            wanted = first == heading
        elif before.type == "td_open":
            row.append(token.content)
        elif token.type == "tr_close" and wanted and row:
            rows.append(row)
    return rows


def shell_commands(block, program):
    """The arguments of each of the block's commands that runs this program."""
    if block.language != "sh":
        return []
    found = []
    for line in block.text.replace("\\\n", " ").splitlines():
        words = shlex.split(line, comments=True)
        while words and re.match(r"[A-Z_]+=", words[0]):
            words.pop(0)
        end = next((at for at, word in enumerate(words) if word in (">", "|", "&")), None)
        if words[:1] == [program]:
            found.append(words[1:end])
    return found


def find_command(arguments):
    """The real command that the arguments name, and the arguments that are left for it."""
    command, rest = CLI, list(arguments)
    while hasattr(command, "commands") and rest and not rest[0].startswith("-"):
        command = command.commands[rest.pop(0)]
    return command, rest
