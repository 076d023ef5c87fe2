/** Turns ranked passages into a reply. Mirrors src/tabside/answers/reply.py. */

import type { Evidence, Excerpt, Intent, Line, Reply, Source } from "../shared/api";
import wordings from "../shared/generated/wordings.json";
import { head, length } from "../shared/text/characters";
import { blocks, plainText } from "./blocks";
import { excerpt, lineSize } from "./excerpt";
import type { JudgedPassage, Ranking } from "./judge";
import { textOf } from "./lines";
import type { Query } from "./understand";

const MAX_LENGTH = 1200;
// A second section is shown if its odds are within this of the first's, in logits.
const SECOND_QUOTE_MARGIN = 2;
const MIN_SECOND_QUOTE_LENGTH = 150;
const [NEAREST_IF_NOT_FOUND, NEAREST_IF_ANSWERED] = [3, 2];
const [EVIDENCE_PASSAGES, FORM_SEARCH_DEPTH] = [3, 4];
const WORDINGS: Record<string, typeof wordings.en> = wordings;

interface Quote {
  judged: JudgedPassage;
  lines: Line[];
  decisive: Line;
  value: string;
}

const emptyReply = (lang: string): Reply => ({
  status: "answered",
  tier: "quote",
  intent: "question",
  text: "",
  blocks: [],
  sources: [],
  lang,
  confidence: 1,
  nearest: [],
  contact: "",
  evidence: [],
  follow_up: false,
  vector: null,
  form: null,
});

function smallTalk(intent: Exclude<Intent, "question">, lang: string, owner: string): Reply {
  const contact = intent === "human" || intent === "complaint" ? owner : "";
  return { ...emptyReply(lang), intent, text: wording(intent, lang, contact), contact };
}

export function reply(query: Query, ranking: Ranking, threshold: number, contact: string): Reply {
  const { ranked, confidence } = ranking;
  const [first, ...others] = ranked;
  const sure = first && confidence >= threshold;
  if (!sure && query.intent !== "question") return smallTalk(query.intent, query.lang, contact);
  const content: Partial<Reply> = sure
    ? answered(first, others)
    : {
        status: "not_found",
        text: wording("not_found", query.lang, contact),
        nearest: nearest(ranked, NEAREST_IF_NOT_FOUND),
        contact,
      };
  return {
    ...emptyReply(query.lang),
    ...content,
    confidence: Number(confidence.toFixed(3)),
    follow_up: query.wordings.length > 1,
    form:
      ranked.slice(0, FORM_SEARCH_DEPTH).find(({ passage }) => passage.form)?.passage.form ?? null,
  };
}

function answered(first: JudgedPassage, others: JudgedPassage[]): Partial<Reply> {
  const { card } = first.passage;
  const main = mainQuote(first);
  const room = main.lines.reduce((left, line) => left - lineSize(line), MAX_LENGTH - 1);
  const quotes = [main];
  if (
    others[0] &&
    first.logOdds - others[0].logOdds < SECOND_QUOTE_MARGIN &&
    room >= MIN_SECOND_QUOTE_LENGTH
  ) {
    const second = quote(others[0], room, false);
    // Half a listing or sentence is worse than a link to all of it.
    if (others[0].passage.lines.includes(second.decisive)) quotes.push(second);
  }
  const together = quotes.every(({ judged }) => judged.passage.url === first.passage.url);
  if (together) quotes.sort((a, b) => a.judged.passage.id - b.judged.passage.id);
  return {
    text: quotes.map(({ lines }) => plainText(lines)).join("\n\n"),
    blocks: quotes.flatMap(({ lines, decisive, value }, place) =>
      blocks(lines, card ? undefined : decisive, value, together ? 0 : place),
    ),
    sources: (together ? [main] : quotes).map(sourceOf),
    nearest: nearest(others.slice(quotes.length - 1), NEAREST_IF_ANSWERED),
  };
}

const decisiveAt = ({ weights }: JudgedPassage) => weights.indexOf(Math.max(...weights));

function mainQuote(judged: JudgedPassage): Quote {
  const { card } = judged.passage;
  return quote(judged, card ? Number.POSITIVE_INFINITY : MAX_LENGTH, card);
}

function quote(judged: JudgedPassage, room: number, whole: boolean): Quote {
  const { passage, weights, values } = judged;
  const at = decisiveAt(judged);
  const decisive = passage.lines[at] as Line;
  if (lineSize(decisive) > room) {
    const cut = shortened(decisive, room);
    return { judged, lines: [cut], decisive: cut, value: "" };
  }
  const lines = excerpt(passage.lines, weights, room, whole);
  return { judged, lines, decisive, value: values[at] ?? "" };
}

function shortened(line: Line, room: number): Line {
  const text = head(line.text, room - (lineSize(line) - length(line.text)) - 2);
  const gap = text.lastIndexOf(line.kind === "code" ? "\n" : " ");
  const kept = gap >= Math.floor(text.length / 2) ? text.slice(0, gap + 1) : text;
  return { ...line, text: `${kept}…`, layout: { ...line.layout, head: [], cells: [] } };
}

function sourceOf({ judged, decisive }: Quote): Source {
  const { url, title, section, lines } = judged.passage;
  return { url: url + decisive.link, title, section, text: textOf(lines) };
}

function asExcerpt(made: Quote, marked: boolean): Excerpt {
  const shown = blocks(made.lines, marked ? made.decisive : undefined, made.value, 0);
  return { ...sourceOf(made), text: plainText(made.lines), blocks: shown };
}

function nearest(ranked: JudgedPassage[], count: number): Excerpt[] {
  return ranked.slice(0, count).map((judged) => asExcerpt(quote(judged, MAX_LENGTH, true), false));
}

/** What a writer reads. */
export const evidence = ({ ranked }: Ranking) =>
  ranked.slice(0, EVIDENCE_PASSAGES).map((each, at) => evidenceOf(each, at === 0));

function evidenceOf(judged: JudgedPassage, first: boolean): Evidence {
  const { url, title, section, lang, lines, context, card } = judged.passage;
  const decisive = lines[decisiveAt(judged)] as Line;
  const sentences = lines.flatMap((line, at) => {
    const weight = judged.weights[at];
    if (!weight) return [];
    const listed = line.kind === "list" && line.block === decisive.block;
    const score = Number((judged.logOdds + Math.log(weight)).toFixed(2));
    return { text: line.text.trim(), score, quoted: first && (line === decisive || listed) };
  });
  return {
    url: url + decisive.link,
    title,
    section,
    lang,
    sentences,
    heading: context,
    text: plainText(lines.filter(({ kind }) => kind !== "heading")),
    card,
    quote: asExcerpt(mainQuote(judged), !card),
  };
}

export function wording(name: keyof typeof wordings.en, lang: string, contact: string): string {
  const texts = WORDINGS[lang] ?? wordings.en;
  return texts[name] + (contact && `\n${texts.contact.replace("{}", () => contact)}`);
}
