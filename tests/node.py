"""Calls a function of the browser's code in Node."""

import json
import subprocess
from pathlib import Path

WEB = Path(__file__).parents[1] / "web"
RUN = """
import { text } from "node:stream/consumers";
const module = await import(process.argv[1]);
const given = JSON.parse(await text(process.stdin));
console.log(JSON.stringify(await module[process.argv[2]](...given)));
"""


def call_in_node(folder, source, name, *arguments):
    """`source` is a path in web/src, which is bundled into `folder`."""
    bundle = folder / "twin.mjs"
    options = [f"src/{source}", "--bundle", "--format=esm", f"--outfile={bundle}"]
    subprocess.run(["node_modules/.bin/esbuild", *options], cwd=WEB, check=True)
    command = ["node", "--input-type=module", "--eval", RUN, bundle, name]
    return json.loads(subprocess.check_output(command, input=json.dumps(arguments).encode()))
