/** The twin of search/replies.py: words a finding as a reply. */

import notFoundTexts from "../../../src/tabside/search/not_found.json";
import type { Evidence, Reply, Source } from "../api";
import type { Verdict } from "./judge";
import { quotedSpan, quoteText } from "./quote";
import { type Candidate, textOf } from "./types";

const NEAREST_PAGES = 3;
const LINKED_WORDS = 8;
const WORDINGS: Record<string, typeof notFoundTexts.en> = notFoundTexts;

type Worded = Omit<Reply, "follow_up">;

const pageOf = (url: string) => url.replace(/#.*/, "");

function sourceOf({ url, title, section, lines }: Candidate): Source {
  return { url, title, section, text: textOf(lines) };
}

function sentenceLink(url: string, sentence: string): string {
  if (/\.pdf$/i.test(pageOf(url))) return url;
  const opening = sentence.replace(/^• /, "").trim().split(/\s+/).slice(0, LINKED_WORDS).join(" ");
  const directive = `:~:text=${encodeURIComponent(opening).replaceAll("-", "%2D")}`;
  return url + (url.includes("#") ? "" : "#") + directive;
}

export function answered(passages: Candidate[], verdict: Verdict, lang: string): Worded {
  const best = passages[verdict.reading] as Candidate;
  const lines = verdict.scored[verdict.reading] ?? [];
  const [first, last] = quotedSpan(lines, verdict.line, best.lang);
  const source = sourceOf(best);
  const opening = best.lines[first];
  if (opening?.kind === "paragraph" || opening?.kind === "list") {
    source.url = sentenceLink(best.url, opening.text);
  }
  const evidence = verdict.scored.map((scores, i): Evidence => {
    const { url, title, section, lang } = passages[i] as Candidate;
    const chosen = i === verdict.reading;
    const sentences = scores.flatMap(({ line, score }, place) =>
      line.kind === "heading" && scores.length > 1
        ? []
        : { text: line.text.trim(), score, quoted: chosen && first <= place && place <= last },
    );
    return { url: chosen ? source.url : url, title, section, lang, sentences };
  });
  return {
    status: "answered",
    tier: "quote",
    text: quoteText(lines, [first, last]),
    sources: [source],
    lang,
    confidence: verdict.confidence,
    nearest: [],
    contact: "",
    evidence: [...evidence.splice(verdict.reading, 1), ...evidence],
  };
}

export function notFound(
  passages: Candidate[],
  confidence: number,
  lang: string,
  contact: string,
): Worded {
  const wording = WORDINGS[lang] ?? notFoundTexts.en;
  const firstOfPage = (passage: Candidate) =>
    passages.find(({ url }) => pageOf(url) === pageOf(passage.url)) === passage;
  return {
    status: "not_found",
    tier: "quote",
    text: wording.text + (contact && ` ${wording.contact.replace("{}", () => contact)}`),
    sources: [],
    lang,
    confidence,
    nearest: passages.filter(firstOfPage).slice(0, NEAREST_PAGES).map(sourceOf),
    contact,
    evidence: [],
  };
}
