"""Writes web/src/shared/generated from the server: the API's types, and the shared word lists.

`make generate` runs it. An argument names another folder to write to.
"""

import json
import shutil
import subprocess
import sys
from importlib.resources import files
from pathlib import Path
from typing import Any

from fastapi import FastAPI

from tabside.server.app import API_ROUTERS

WEB = Path(__file__).parent
BANNER = "/** The server's API. `make generate` writes this file from its OpenAPI document. */"
SHARED_FILES = ["answers/wordings.json", "content/extract/forms.json", "text/function_words.json"]
# The browser code has one namespace, in which these names would be vague or are taken.
RENAMED = {
    "Claim": "VerifierClaim",
    "Code": "CodeBlock",
    "FormOffer": "Form",
    "Generation": "CloudReply",
    "Item": "ListItem",
    "List": "ListBlock",
    "Message": "CloudMessage",
    "NearCandidate": "Candidate",
    "OfferedField": "FormField",
    "Paragraph": "ParagraphBlock",
    "Prompt": "CloudRequest",
    "Reply": "AskReply",
    "Table": "TableBlock",
    "Turn": "HistoryTurn",
}

Schema = dict[str, Any]


def openapi() -> Schema:
    app = FastAPI()
    for router in API_ROUTERS:
        app.include_router(router)
    return app.openapi()


def record(properties: dict[str, Schema]) -> Schema:
    return {"type": "object", "properties": properties, "required": [*properties]}


def body(message: Schema) -> Schema:
    """The schema of a request's or a response's JSON."""
    schema = message.get("content", {}).get("application/json", {}).get("schema")
    return schema or {"type": "null"}


def routes(document: Schema) -> Schema:
    """Each route's request and reply, by its method and the last part of its path."""
    methods: dict[str, dict[str, Schema]] = {"get": {}, "post": {}}
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            reply = next(r for status, r in operation["responses"].items() if status[0] == "2")
            bodies = {"request": body(operation.get("requestBody", {})), "reply": body(reply)}
            methods[method][path.rpartition("/")[2]] = record(bodies)
    return record({method: record(found) for method, found in methods.items()})


def for_typescript(node: Any) -> Any:
    """Adapts a schema for json2ts, which would make a type of every title and array length."""
    if isinstance(node, list):
        return [*map(for_typescript, node)]
    if not isinstance(node, dict):
        return node
    # A property may be named "title" too, and its value is then a schema.
    kept = {k: v for k, v in node.items() if not (k == "title" and isinstance(v, str))}
    if "prefixItems" in kept:
        kept["items"] = kept.pop("prefixItems")
    elif "items" in kept:
        kept.pop("minItems", None)
        kept.pop("maxItems", None)
    if "$ref" in kept:
        # With a description beside it, json2ts would make a second copy of the type.
        return {"$ref": kept["$ref"].replace("components/schemas", "$defs")}
    return {key: for_typescript(value) for key, value in kept.items()}


def typescript(document: Schema) -> str:
    schemas = {
        name: for_typescript(schema) | {"title": RENAMED.get(name, name)}
        for name, schema in document["components"]["schemas"].items()
    }
    root = for_typescript(routes(document)) | {"$defs": schemas}
    command = [
        str(WEB / "node_modules/.bin/json2ts"),
        "--additionalProperties=false",
        f"--bannerComment={BANNER}",
        "--style.printWidth=100",
    ]
    schema = json.dumps(root | {"title": "Routes"})
    return subprocess.check_output(command, input=schema, encoding="utf-8")


def generate(folder: Path) -> None:
    types = typescript(openapi())
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "api.ts").write_text(types, "utf-8")
    for name in SHARED_FILES:
        shutil.copyfile(str(files("tabside") / name), folder / Path(name).name)


if __name__ == "__main__":
    generate(Path(sys.argv[1]) if sys.argv[1:] else WEB / "src/shared/generated")
