"""`tabside tools`."""

import json
import runpy
from pathlib import Path
from typing import Annotated, Literal

import typer

from tabside.actions.declare import Tool
from tabside.actions.vocabulary import Vocabulary
from tabside.bundle import STATIC, copy_bundle
from tabside.cli.console import out, printable
from tabside.errors import TabsideError
from tabside.studio.tools import STUDIO

OutputFormat = Literal["schema", "grammar", "typescript", "mcp", "manifest"]


def tools(
    source: Annotated[
        str, typer.Argument(help="A Python file, an MCP listing in JSON, or studio.")
    ],
    show: Annotated[OutputFormat, typer.Option(help="What to print.")] = "mcp",
    full: Annotated[bool, typer.Option("--full", help="Include the less common tools.")] = False,
    into: Annotated[
        Path | None,
        typer.Option("--out", metavar="DIR", help="Write the Actions module and the vocabulary."),
    ] = None,
) -> None:
    """Derive schemas, grammars, types and a browser module from an app's tools."""
    vocabulary = load_vocabulary(source)
    if into:
        _write_module(vocabulary, into)
        out.print(printable(f"Wrote actions.js and vocabulary.js, with their types, to {into}."))
    elif show in ("grammar", "typescript"):
        text = vocabulary.grammar(full=full) if show == "grammar" else vocabulary.typescript()
        typer.echo(text, nl=False)
    else:
        outputs = {
            "schema": vocabulary.schema(full=full),
            "mcp": {"tools": vocabulary.mcp_listing()},
            "manifest": vocabulary.manifest(),
        }
        typer.echo(json.dumps(outputs[show], indent=2, ensure_ascii=False))


def load_vocabulary(source: str) -> Vocabulary:
    if source == "studio":
        return STUDIO
    if not (file := Path(source)).is_file():
        raise TabsideError(f"There is no file {file}")
    if file.suffix != ".py":
        try:
            return Vocabulary.from_mcp(json.loads(file.read_bytes()))
        except ValueError as error:
            raise TabsideError(f"{file} is not JSON: {error}") from None
    defined = runpy.run_path(str(file)).values()
    declared = [value for value in defined if isinstance(value, Vocabulary)]
    return declared[-1] if declared else Vocabulary(v for v in defined if isinstance(v, Tool))


def _write_module(vocabulary: Vocabulary, folder: Path) -> None:
    types = (
        f'import type {{ Vocabulary }} from "./actions.js";\n\n{vocabulary.typescript()}\n'
        "declare const vocabulary: Vocabulary<Tools>;\nexport default vocabulary;\n"
    )
    try:
        copy_bundle("actions", folder)
        (folder / "actions.d.ts").write_bytes((STATIC / "actions.d.ts").read_bytes())
        (folder / "vocabulary.d.ts").write_text(types, "utf-8")
        manifest = json.dumps(vocabulary.manifest(), indent=2)
        (folder / "vocabulary.js").write_text(f"export default {manifest};\n", "utf-8")
    except OSError as error:
        raise TabsideError(f"Cannot write {folder}: {error.strerror}") from None
