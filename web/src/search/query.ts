/** The twin of search/query.py: a question, read in the light of the ones before it. */

import type { AskRequest } from "../api";
import { continues, refersBack, subject, valueAsked } from "../text/cues";
import { FUNCTION_WORDS, terms, words } from "../text/terms";

const MOST_TERMS_LEANING = 4;
const MOST_EARLIER_QUESTIONS = 3;

export interface Query {
  question: string;
  lang: string;
  /** The question with what it leaves unsaid put in, or empty if nothing came before it. */
  inFull: string;
  /** Whether the question cannot be understood alone. */
  leans: boolean;
}

export function readQuery(request: AskRequest, siteLanguages: string[]): Query {
  const { question, rewritten, history = [], page_lang } = request;
  const earlier = history.map((turn) => turn.question);
  const assumed = earlier.slice(-1).map((last) => languageOf(last, page_lang, siteLanguages))[0];
  const lang = request.lang ?? languageOf(question, assumed ?? page_lang, siteLanguages);
  if (rewritten && rewritten !== question)
    return { question, lang, inFull: rewritten, leans: true };
  if (earlier.length === 0) return { question, lang, inFull: "", leans: false };

  const recent = earlier.slice(-MOST_EARLIER_QUESTIONS);
  const standalone = recent.findLastIndex((before) => !leansOnEarlier(before, lang));
  const inFull = [...recent.slice(Math.max(standalone, 0)), question].join(" ");
  return { question, lang, inFull, leans: leansOnEarlier(question, lang) };
}

/** By function words alone: unlike the server, the browser does not know the site's vocabulary. */
function languageOf(text: string, assumed: string | undefined, site: string[]): string {
  const said = words(text);
  const count = (lang: string) => said.filter((word) => FUNCTION_WORDS.get(lang)?.has(word)).length;
  // A page in a language that the site lacks says little about a question without such words.
  const first = assumed && site.includes(assumed) ? [assumed] : [];
  const order = [...first, ...site, ...FUNCTION_WORDS.keys()];
  return order.reduce((best, lang) => (count(lang) > count(best) ? lang : best));
}

function leansOnEarlier(question: string, lang: string): boolean {
  const [said, content] = [words(question), terms(question, lang).length];
  const fragment =
    (said.length === 2 && terms(said[0] ?? "", lang).length === 0) ||
    (said.length === 1 && valueAsked(question, lang) === "price");
  const refers = content <= MOST_TERMS_LEANING && refersBack(question, lang);
  return content === 0 || continues(question, lang) || refers || fragment;
}

/** What the models read as the question. */
export function wordings({ question, lang, inFull }: Query, followUp: boolean): string[] {
  if (!followUp) return [question];
  return terms(question, lang).length ? [question, inFull] : [inFull];
}

/** Like "What is your address?", which any sentence with an address answers. */
export function onlyValue({ question, lang }: Query): boolean {
  const standalone = ["address", "phone", "email", "time"].includes(
    valueAsked(question, lang) ?? "",
  );
  return standalone && terms(subject(question, lang), lang).length === 0;
}

/** Like "Hello!", which asks nothing. */
export function isEmpty(query: Query): boolean {
  return terms(query.inFull || query.question, query.lang).length === 0 && !onlyValue(query);
}

export function valueWanted(
  { question, lang, inFull }: Query,
  followUp: boolean,
): string | undefined {
  const inherits = followUp && continues(question, lang);
  return valueAsked(question, lang) ?? (inherits ? valueAsked(inFull, lang) : undefined);
}

/** What to search for by keyword: the question's subject, or all of it if it has none. */
export function keywords(question: string, lang: string): string {
  const text = subject(question, lang);
  return terms(text, lang).length ? text : question;
}
