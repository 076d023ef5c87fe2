/** The Tabside server's HTTP interface, as the browser sees it. */

export interface Turn {
  question: string;
  answer: string;
}

export interface Source {
  url: string;
  title: string;
  /** The heading that the text stands under, or empty. */
  section: string;
  text: string;
}

export type Intent =
  "question" | "greeting" | "thanks" | "goodbye" | "human" | "about" | "complaint";

/** `marked` says whether it is the decisive part. */
export interface Span {
  text: string;
  marked: boolean;
}

export interface ListItem {
  spans: Span[];
  depth: number;
  number: number | null;
}

/** A part of a quote. `source` is the place of its source in the reply's `sources`. */
export type Block = { source: number } & (
  | { kind: "paragraph"; spans: Span[] }
  | { kind: "list"; items: ListItem[] }
  | { kind: "code"; text: string; language: string; marked: boolean }
  | { kind: "table"; head: string[]; rows: Span[][] }
);

export interface Excerpt extends Source {
  blocks: Block[];
}

/** The sentences of one passage that bear on the question, in the page's order. */
export interface Evidence {
  url: string;
  title: string;
  section: string;
  lang: string;
  /** `quoted` marks the decisive sentence, or its whole list. */
  sentences: { text: string; score: number; quoted: boolean }[];
}

export interface QuestionVector {
  /** The name of the profile that made it. Vectors of different profiles cannot be compared. */
  embedding: string;
  /** Of unit length. */
  values: number[];
  /** The cosine above which another question counts as close. */
  recall_above: number;
}

/** One call of a model. */
export interface Step {
  pass: "rewrite" | "draft" | "review";
  text: string;
  /** Why its output was not used. */
  fault?: string;
  /** The sentences that a draft was written from. */
  evidence?: string[];
  ms?: number;
  promptTokens?: number;
  outputTokens?: number;
}

export interface Reply {
  status: "answered" | "not_found";
  tier: "quote" | "device" | "cloud";
  intent: Intent;
  /** The quote as plain text, or the written answer that stands above it. */
  text: string;
  blocks: Block[];
  /** What the answer rests on. Empty when there is no answer. */
  sources: Source[];
  /** The language that the question was taken to be in. */
  lang: string;
  /** How sure the search is that the site answers the question, from 0 to 1. */
  confidence: number;
  /** The other sections that came closest. */
  nearest: Excerpt[];
  /** How to reach the owner, when there is no answer or a person is wanted. */
  contact: string;
  /** What a model may write from, best first. Empty unless asked for and answered. */
  evidence: Evidence[];
  /** Whether the question was read together with earlier ones. */
  follow_up: boolean;
  /** Only if asked for. */
  vector?: QuestionVector | null;
  /** An authorised form that may be meant. */
  form?: number | null;
  /** What a model did, for evaluations. */
  trace?: Step[];
}

export interface AskRequest {
  question: string;
  history?: Turn[];
  /** Search this language, whatever the question looks like. */
  lang?: string;
  /** The language to assume when the question's own is unclear. */
  page_lang?: string;
  /** A follow-up question reworded to stand alone. It is searched beside the original. */
  rewritten?: string;
  evidence?: boolean;
  vector?: boolean;
  /** False for a search that the owner's overview should not count as a question. */
  counted?: boolean;
}

export interface ModelFile {
  url: string;
  size: number;
  sha256: string;
}

/** A chat model that the server has ready to download. */
export interface Writer {
  name: string;
  label: string;
  engine: "wllama" | "litert" | "webllm" | "prompt-api" | "cloud";
  /** What its output can be held to, if that is known. */
  follows?: "grammar" | "schema" | null;
  /** The hash of the vocabulary that it has learnt. */
  tuned_for?: string | null;
  /** Its build for a GPU that lacks 16-bit floats. */
  without_f16?: Writer | null;
  languages: string[];
  context: number;
  /** Whether the model is also asked to judge its own draft. */
  review: boolean;
  files: ModelFile[];
  /** What a WebGPU adapter must offer to run it. */
  gpu: { features: string[]; buffer_size: number; limits?: Record<string, number> };
}

export type WriterRole = "browser_writer" | "writer" | "mobile_writer" | "cpu_writer" | "cloud";

export interface SiteConfig {
  title: string;
  languages: string[];
  contact: string;
  role: string;
  instructions: string;
  max_question_length: number;
  privacy: "standard" | "device";
  /** Whether the browser may remember earlier conversations. */
  memory: boolean;
  /** Null where the owner has none, or the server is still preparing it. */
  writer: Writer | null;
  /** The browser's own model, for a browser that has it. */
  browser_writer: Writer | null;
  mobile_writer: Writer | null;
  cpu_writer: Writer | null;
  /** For Actions alone. */
  tuned: Writer | null;
  /** The owner's own model, which has no files and is reached through the server. */
  cloud: (Writer & { host: string }) | null;
  preparing: boolean;
  /** The models that may write answers. Actions may use any. */
  live: WriterRole[];
  welcome: string;
  /** Whether the owner keeps unanswered questions, and has links read. */
  gaps: boolean;
  references: boolean;
  cloud_actions: boolean;
}

/** A refusal from the server, whose message names the cause. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

/** Rejects with an `ApiError` when the server refuses. */
export async function request<T>(url: string, init: RequestInit): Promise<T> {
  const response = await fetch(url, init);
  if (response.ok) return response.json();
  // A proxy's error page is not JSON.
  const problem = await response.json().catch(() => ({ detail: response.statusText }));
  throw new ApiError(response.status, problem.detail);
}

export class Api {
  readonly #base: string;

  /** `page` is the origin that shows the panel. */
  constructor(
    site: string,
    server = "",
    private readonly page = "",
  ) {
    this.#base = `${server}/api/v1/sites/${encodeURIComponent(site)}`;
  }

  config(signal?: AbortSignal): Promise<SiteConfig> {
    const headers: HeadersInit = this.page ? { "Tabside-Page": this.page } : {};
    return request(`${this.#base}/config`, { signal, headers });
  }

  get<T>(route: string, signal?: AbortSignal): Promise<T> {
    return request(`${this.#base}/${route}`, { signal });
  }

  ask(question: AskRequest, signal?: AbortSignal): Promise<Reply> {
    return this.post("ask", question, signal);
  }

  post<T>(route: string, body: object, signal?: AbortSignal, more?: RequestInit): Promise<T> {
    const headers = { "Content-Type": "application/json", ...more?.headers };
    const init = { method: "POST", body: JSON.stringify(body), signal, ...more, headers };
    return request(`${this.#base}/${route}`, init);
  }
}
