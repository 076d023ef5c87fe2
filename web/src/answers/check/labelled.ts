/** Runs the checker over labelled drafts, for its benchmark and its tests. */

import { sentences } from "../../shared/text/sentences";
import { type CheckedEvidence, check } from "./check";
import { clean } from "./clean";

export interface LabelledDraft {
  question: string;
  lang?: string;
  /** A bare text is a passage with no title, in the answer's language. */
  passages: (CheckedEvidence | string)[];
  answer: string;
  /** The answer's label; "supported" if left out. */
  kind?: "supported" | "unsupported";
  /** A false copy of the answer, and what was changed in it. */
  twin?: string;
  change?: string;
}

export function readRows(jsonl: string): LabelledDraft[] {
  return jsonl.split("\n").flatMap((line) => (line.trim() ? JSON.parse(line) : []));
}

export function checkRow({
  question,
  lang = "en",
  passages,
  answer,
  kind,
  twin,
  change,
}: LabelledDraft) {
  const evidence = passages.map((each) =>
    typeof each === "string" ? { title: "", section: "", lang, sentences: sentences(each) } : each,
  );
  const judged = (draft: string, supported: boolean) => {
    const verdict = check(clean(draft), { question, lang, evidence });
    return { question, draft, supported, change, verdict };
  };
  return [judged(answer, kind !== "unsupported"), ...(twin ? [judged(twin, false)] : [])];
}
