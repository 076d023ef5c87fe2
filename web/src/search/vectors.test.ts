/** Holds the browser to the results that tests/search/test_vectors.py holds the server to. */

import { expect, test } from "vitest";
import raw from "../../../tests/vectors/search.json?raw";
import { terms } from "../text/terms";
import { judge, type Reading } from "./judge";
import { keywords, readQuery, valueWanted } from "./query";
import { quotedSpan, quoteText } from "./quote";

const { queries, verdicts, calibrations } = JSON.parse(raw);

for (const { question, earlier, lang, expected } of queries) {
  test(`the query ${question}`, () => {
    const history = earlier.map((question: string) => ({ question, answer: "" }));
    const query = readQuery({ question, history, lang }, []);
    const found = terms(keywords(question, lang), lang);
    expect([query.inFull, query.leans, valueWanted(query, true) ?? null, found]).toEqual(expected);
  });
}

for (const { question, asked, runners_up, size, calibration, ...vector } of verdicts) {
  test(`the verdict on ${question}`, () => {
    const readings: Reading[] = vector.readings.map((each: { line_scores: number[] }) => ({
      ...each,
      lineScores: each.line_scores,
    }));
    const maps = {
      weights: new Map(Object.entries(asked.weights)),
      own: new Map(Object.entries(asked.own)),
    };
    const wanted = {
      ...asked,
      ...maps,
      value: asked.value ?? undefined,
      onlyValue: asked.only_value,
    };
    const verdict = judge(readings, runners_up, wanted, size, calibrations[calibration]);
    const { reading = 0, line = 0, scored = [], confidence } = verdict ?? {};
    const lines = scored[reading] ?? [];
    expect(quoteText(lines, quotedSpan(lines, line, readings[reading]?.lang ?? ""))).toBe(
      vector.quote,
    );
    expect(confidence).toBeCloseTo(vector.confidence, 5);
  });
}
