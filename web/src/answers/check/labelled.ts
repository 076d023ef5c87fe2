/** Runs the checker over labelled drafts, for its benchmark and its tests. */

import { sentences } from "../../shared/text/sentences";
import { type CheckedEvidence, check } from "./check";
import { clean } from "./clean";
import { checkParaphrase } from "./paraphrase";
import type { Verifier } from "./verify";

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

export async function checkRow(row: LabelledDraft, verifier?: Verifier) {
  const { question, lang = "en", passages, answer, kind, twin, change } = row;
  const evidence = passages.map((each) =>
    typeof each === "string" ? { title: "", section: "", lang, sentences: sentences(each) } : each,
  );
  const input = { question, lang, evidence };
  const judged = async (draft: string, supported: boolean) => {
    const verdict =
      verifier && lang === "en"
        ? await checkParaphrase(verifier, clean(draft), input)
        : check(clean(draft), input);
    return { question, draft, supported, change, verdict };
  };
  const own = await judged(answer, kind !== "unsupported");
  return twin ? [own, await judged(twin, false)] : [own];
}
