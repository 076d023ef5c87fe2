/** Reads a request as JSON, and replies with what the browser's code and XGrammar make of it. */

import { readFileSync } from "node:fs";
import { Grammar, Testings } from "@mlc-ai/web-xgrammar";
import { notationFor } from "../../web/src/actions/notation";
import { parseCalls } from "../../web/src/actions/parse";
import { forXGrammar } from "../../web/src/models/engines/webllm/grammar";

const { vocabulary, follows, texts, judge } = JSON.parse(readFileSync(0, "utf8"));
const notation = notationFor({ follows }, vocabulary);
const { grammar, schema } = notation.constraint(vocabulary.tools, ["it", 'the "Sale"'], false);

async function main() {
  const compiled = judge && await Grammar.fromEBNF(forXGrammar(grammar));
  const results = [];
  for (const text of texts) {
    const result = { accepted: judge && await Testings.isGrammarAcceptString(compiled, text) };
    try {
      Object.assign(result, { calls: parseCalls(text, vocabulary.tools), written: notation.write(text) });
    } catch {}
    results.push(result);
  }
  console.log(JSON.stringify({ grammar, schema, results }));
}
main();
