/**
 * How many true drafts the checker accepts, and how many false ones it rejects.
 *
 *     node benchmarks/checker.mjs FILE [--errors]
 *
 * FILE is JSONL, perhaps gzipped. A row has `question`, `passages`, `answer`, a `kind` of
 * "supported" or "unsupported", and perhaps `change` and `lang`. --errors lists the misjudged rows.
 */

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { gunzipSync } from "node:zlib";

const web = resolve(import.meta.dirname, "../web");

async function loadChecker() {
  const { build } = createRequire(`${web}/`)("esbuild");
  const modules = ["answers/check/check", "answers/check/clean", "text/sentences"];
  const contents = modules.map((name) => `export * from "./src/${name}";`).join("");
  const stdin = { contents, resolveDir: web };
  const { outputFiles } = await build({ stdin, bundle: true, format: "esm", write: false });
  return import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
}

function readRows(path) {
  const bytes = readFileSync(path);
  const lines = String(path.endsWith(".gz") ? gunzipSync(bytes) : bytes).split("\n");
  return lines.filter((line) => line.trim()).map((line) => JSON.parse(line));
}

const options = { errors: { type: "boolean" } };
const { values, positionals } = parseArgs({ options, allowPositionals: true });
if (positionals.length !== 1) {
  console.error("Usage: node benchmarks/checker.mjs FILE [--errors]");
  process.exit(2);
}

const { check, clean, sentences } = await loadChecker();
const judged = readRows(positionals[0]).map((row) => {
  const { question, lang = "en" } = row;
  const evidence = row.passages.map((text) => ({ title: "", section: "", lang, sentences: sentences(text) }));
  return { ...row, ...check(clean(row.answer), { question, lang, evidence }) };
});

for (const row of values.errors ? judged : []) {
  if (row.ok === (row.kind === "supported")) continue;
  const verdict = row.ok ? "accepted" : `${row.fault} (${row.detail})`;
  console.log(`${verdict}: ${row.question} -> ${JSON.stringify(row.answer)}`);
}

function report(label, rows) {
  const accepted = rows.filter((row) => row.ok).length;
  const rate = accepted / rows.length;
  console.log(`${label.padEnd(14)} accepted ${accepted} of ${rows.length} (${(100 * rate).toFixed(1)}%)`);
  return rate;
}

const [passed, missed] = ["supported", "unsupported"].map((kind) => {
  const rows = judged.filter((row) => row.kind === kind);
  const rate = report(kind, rows);
  for (const change of new Set(rows.flatMap((row) => row.change ?? []))) {
    report(`  ${change}`, rows.filter((row) => row.change === change));
  }
  return rate;
});
console.log(`balanced accuracy ${((passed + 1 - missed) / 2).toFixed(3)}`);
