/**
 * How many true drafts the checker accepts, and how many false ones.
 *
 *     node benchmarks/checker.mjs FILE [--verifier] [--half 1|2] [--errors]
 *
 * FILE is JSONL, perhaps gzipped; web/src/answers/check/labelled.ts describes its rows. --half keeps
 * every other question, so that rules can be chosen on one half and measured on the other. --errors
 * lists the misjudged drafts. --verifier checks English drafts as those of a model that has one.
 */

import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { createInterface } from "node:readline";
import { parseArgs } from "node:util";
import { gunzipSync } from "node:zlib";

const web = resolve(import.meta.dirname, "../web");

async function loadChecker() {
  const { build } = createRequire(`${web}/`)("esbuild");
  const entryPoints = [`${web}/src/answers/check/labelled.ts`];
  const { outputFiles } = await build({ entryPoints, bundle: true, format: "esm", write: false });
  return import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
}

function startVerifier() {
  const script = resolve(import.meta.dirname, "verifier.py");
  const { stdin, stdout } = spawn("python", [script], { stdio: ["pipe", "pipe", "inherit"] });
  const verdicts = createInterface(stdout)[Symbol.asyncIterator]();
  return {
    async verify(claim) {
      stdin.write(`${JSON.stringify(claim)}\n`);
      return JSON.parse((await verdicts.next()).value);
    },
    close: () => stdin.end(),
  };
}

function report(label, drafts) {
  const accepted = drafts.filter((draft) => draft.verdict.ok).length;
  const rate = accepted / drafts.length;
  const percent = (100 * rate).toFixed(1);
  console.log(`${label.padEnd(12)} accepted ${accepted} of ${drafts.length} (${percent}%)`);
  return rate;
}

const flag = { type: "boolean" };
const options = { errors: flag, verifier: flag, half: { type: "string" } };
const { values, positionals } = parseArgs({ options, allowPositionals: true });
if (positionals.length !== 1 || ![undefined, "1", "2"].includes(values.half)) {
  console.error("Usage: node benchmarks/checker.mjs FILE [--verifier] [--half 1|2] [--errors]");
  process.exit(2);
}

const [path] = positionals;
const { checkRow, readRows } = await loadChecker();
const bytes = readFileSync(path);
const rows = readRows(String(path.endsWith(".gz") ? gunzipSync(bytes) : bytes));
const questions = [...new Set(rows.map((row) => row.question))];
const half = (row) => String((questions.indexOf(row.question) % 2) + 1);
const verifier = values.verifier ? startVerifier() : undefined;
const judged = [];
for (const row of rows.filter((row) => !values.half || half(row) === values.half)) {
  judged.push(...(await checkRow(row, verifier)));
}
verifier?.close();

for (const { question, draft, supported, verdict } of values.errors ? judged : []) {
  if (verdict.ok === supported) continue;
  const said = verdict.ok ? "accepted" : `${verdict.fault} (${verdict.detail})`;
  console.log(`${said}: ${question} -> ${JSON.stringify(draft)}`);
}

const trueOnes = judged.filter((draft) => draft.supported);
const falseOnes = judged.filter((draft) => !draft.supported);
const [passed, missed] = [report("true", trueOnes), report("false", falseOnes)];
for (const change of new Set(falseOnes.flatMap((draft) => draft.change ?? []))) {
  report(`  ${change}`, falseOnes.filter((draft) => draft.change === change));
}
console.log(`balanced accuracy ${((passed + 1 - missed) / 2).toFixed(3)}`);
