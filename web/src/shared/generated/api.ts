/** The server's API. `make generate` writes this file from its OpenAPI document. */

export interface Routes {
  get: {
    config: {
      request: null;
      reply: SiteConfig;
    };
    "search-models": {
      request: null;
      reply: SearchModels;
    };
    "tool-embedder": {
      request: null;
      reply: SearchModels;
    };
    forms: {
      request: null;
      reply: Form[];
    };
  };
  post: {
    search: {
      request: SearchRequest;
      reply: SearchReply;
    };
    ask: {
      request: AskRequest;
      reply: AskReply;
    };
    sync: {
      request: null;
      reply: null;
    };
    candidates: {
      request: CandidatesRequest;
      reply: CandidatesReply;
    };
    cloud: {
      request: CloudRequest;
      reply: CloudReply;
    };
    verify: {
      request: VerifierClaim;
      reply: Verdict;
    };
    events: {
      request: VisitorEvent;
      reply: null;
    };
    reference: {
      request: ReferenceRequest;
      reply: ReferenceReply;
    };
  };
}
export interface SiteConfig {
  title: string;
  languages: string[];
  /**
   * The paths of its documentation's versions
   */
  versions: string[];
  contact: string;
  role: string;
  instructions: string;
  max_question_length: number;
  privacy: "standard" | "device";
  /**
   * Whether the browser may remember earlier conversations
   */
  memory: boolean;
  /**
   * Null if there is none, or it is being prepared
   */
  writer: Writer | null;
  /**
   * The browser's built-in model
   */
  browser_writer: Writer | null;
  mobile_writer: Writer | null;
  cpu_writer: Writer | null;
  /**
   * The general model for Actions, on a GPU
   */
  actions_writer: Writer | null;
  /**
   * The model that has learnt an app's tools
   */
  tuned: Writer | null;
  cloud: CloudWriter | null;
  cloud_actions: boolean;
  preparing: boolean;
  /**
   * Which of the models may write answers
   */
  live: ("writer" | "mobile_writer" | "cpu_writer" | "browser_writer" | "cloud")[];
  welcome: string;
  /**
   * Whether the owner keeps unanswered questions
   */
  gaps: boolean;
  /**
   * Whether the server reads a link in a question
   */
  references: boolean;
}
/**
 * A chat model that the server has ready.
 */
export interface Writer {
  name: string;
  label: string;
  engine: "gguf" | "litert" | "webllm" | "prompt-api" | "cloud";
  languages: string[];
  context: number;
  /**
   * Whether the model is also asked to judge its own draft
   */
  review: boolean;
  files: ModelFile[];
  gpu: GpuNeeds;
  /**
   * What its output can be held to, if that is known
   */
  follows: ("grammar" | "schema") | null;
  /**
   * The hash of the vocabulary it learnt
   */
  tuned_for: string | null;
  /**
   * Whether it is the taught writer
   */
  answers_only: boolean;
  /**
   * A cloud model's has no files, and runs on the server
   */
  verifier: VerifierOffer | null;
  /**
   * Its build for a GPU that lacks 16-bit floats
   */
  without_f16: Writer | null;
}
export interface ModelFile {
  url: string;
  size: number;
  sha256: string;
}
/**
 * What a WebGPU adapter must offer to run a model.
 */
export interface GpuNeeds {
  features: string[];
  buffer_size: number;
  /**
   * By their names in WebGPU
   */
  limits: {
    [k: string]: number;
  };
}
export interface VerifierOffer {
  /**
   * Of its own files, which are the last of the writer's
   */
  urls: string[];
  /**
   * The special tokens around a pair of texts
   */
  frame: number[];
}
export interface CloudWriter {
  name: string;
  label: string;
  engine: "gguf" | "litert" | "webllm" | "prompt-api" | "cloud";
  languages: string[];
  context: number;
  /**
   * Whether the model is also asked to judge its own draft
   */
  review: boolean;
  files: ModelFile[];
  gpu: GpuNeeds;
  /**
   * What its output can be held to, if that is known
   */
  follows: ("grammar" | "schema") | null;
  /**
   * The hash of the vocabulary it learnt
   */
  tuned_for: string | null;
  /**
   * Whether it is the taught writer
   */
  answers_only: boolean;
  /**
   * A cloud model's has no files, and runs on the server
   */
  verifier: VerifierOffer | null;
  /**
   * Its build for a GPU that lacks 16-bit floats
   */
  without_f16: Writer | null;
  host: string;
}
export interface SearchModels {
  /**
   * The id of the index's embedding weights, not a name in the catalogue. Only /tool-embedder gives a catalogue name here
   */
  profile: string;
  threshold: number;
  embedder: EmbedderOffer;
  judge: JudgeOffer | null;
}
export interface EmbedderOffer {
  files: ModelFile[];
  max_tokens: number;
  query_prefix: string;
  passage_prefix: string;
  /**
   * The cosine above which two questions mean the same
   */
  alike: number;
  references: TestVector[];
}
/**
 * A text, prefix included, and the vector that any device must compute for it.
 */
export interface TestVector {
  text: string;
  vector: number[];
}
export interface JudgeOffer {
  files: ModelFile[];
  /**
   * The special tokens around a pair of texts
   */
  frame: number[];
  calibration: Calibration;
}
/**
 * Fitted weights that turn the evidence on a passage into the log-odds that it answers.
 */
export interface Calibration {
  score: number;
  keywords: number;
  meaning: number;
  coverage: number;
  length: number;
  offset: number;
  shortlist: number;
}
export interface Form {
  id: number;
  url: string;
  purpose: string;
  lang: string;
  fields: FormField[];
  vocabulary: {
    [k: string]: unknown;
  };
}
export interface FormField {
  name: string;
  type: string;
  label: string;
  /**
   * Each choice's value and wording.
   */
  options: [string, string][];
  /**
   * Its name in the tool.
   */
  argument: string;
  /**
   * The visitor's detail that it asks for, if that is plain.
   */
  holds: "name" | "email" | "tel" | "";
}
export interface SearchRequest {
  /**
   * Only pages under this path may answer, such as /docs/
   */
  prefix?: string;
  /**
   * The path that the visitor is reading, which picks the version of the docs
   */
  page?: string;
  question: string;
  /**
   * Earlier exchanges, oldest first
   */
  history?: HistoryTurn[];
  /**
   * The language to search, if it is known
   */
  lang?: string | null;
  /**
   * The language to assume if it is unclear
   */
  page_lang?: string | null;
  /**
   * A follow-up question reworded to stand alone
   */
  rewritten?: string | null;
  limit?: number | null;
  per_page?: number | null;
  /**
   * False is quicker, and a little less exact
   */
  rerank?: boolean;
}
export interface HistoryTurn {
  question: string;
  answer?: string;
}
export interface SearchReply {
  passages: FoundPassage[];
}
export interface FoundPassage {
  url: string;
  title: string;
  /**
   * The heading that the text stands under, or empty
   */
  section: string;
  text: string;
  score: number;
  lang: string;
}
export interface AskRequest {
  /**
   * Only pages under this path may answer, such as /docs/
   */
  prefix?: string;
  /**
   * The path that the visitor is reading, which picks the version of the docs
   */
  page?: string;
  question: string;
  /**
   * Earlier exchanges, oldest first
   */
  history?: HistoryTurn[];
  /**
   * The language to search, if it is known
   */
  lang?: string | null;
  /**
   * The language to assume if it is unclear
   */
  page_lang?: string | null;
  /**
   * A follow-up question reworded to stand alone
   */
  rewritten?: string | null;
  /**
   * Also return sentences for a model to write from
   */
  evidence?: boolean;
  /**
   * Also return the question's vector
   */
  vector?: boolean;
  /**
   * Whether it counts in the overview and gaps
   */
  counted?: boolean;
}
export interface AskReply {
  status: "answered" | "not_found";
  tier: "quote";
  intent: "question" | "greeting" | "thanks" | "goodbye" | "human" | "about" | "complaint";
  text: string;
  /**
   * The quote, as its page lays it out
   */
  blocks: (ParagraphBlock | ListBlock | CodeBlock | TableBlock)[];
  /**
   * Empty when there is no answer
   */
  sources: Source[];
  lang: string;
  /**
   * That the site answers it, from 0 to 1
   */
  confidence: number;
  /**
   * The next closest sections
   */
  nearest: Excerpt[];
  /**
   * How to reach the owner, if that is needed
   */
  contact: string;
  /**
   * If asked for, best first
   */
  evidence: Evidence[];
  /**
   * Whether it was read with earlier questions
   */
  follow_up: boolean;
  vector: QuestionVector | null;
  /**
   * An authorised form that may be meant
   */
  form: number | null;
}
export interface ParagraphBlock {
  /**
   * The place of its source in `sources`
   */
  source: number;
  kind: "paragraph";
  spans: Span[];
}
export interface Span {
  text: string;
  /**
   * Whether it is the decisive part
   */
  marked: boolean;
}
export interface ListBlock {
  /**
   * The place of its source in `sources`
   */
  source: number;
  kind: "list";
  items: ListItem[];
}
export interface ListItem {
  spans: Span[];
  depth: number;
  number: number | null;
}
export interface CodeBlock {
  /**
   * The place of its source in `sources`
   */
  source: number;
  kind: "code";
  text: string;
  language: string;
  marked: boolean;
}
export interface TableBlock {
  /**
   * The place of its source in `sources`
   */
  source: number;
  kind: "table";
  head: string[];
  rows: Span[][];
}
export interface Source {
  url: string;
  title: string;
  /**
   * The heading that the text stands under, or empty
   */
  section: string;
  text: string;
}
export interface Excerpt {
  url: string;
  title: string;
  /**
   * The heading that the text stands under, or empty
   */
  section: string;
  text: string;
  blocks: (ParagraphBlock | ListBlock | CodeBlock | TableBlock)[];
}
/**
 * One passage that bears on the question.
 */
export interface Evidence {
  url: string;
  title: string;
  section: string;
  lang: string;
  /**
   * In the page's order
   */
  sentences: ScoredSentence[];
  /**
   * The page's title and the headings above it
   */
  heading: string;
  /**
   * All of it, without its headings
   */
  text: string;
  card: boolean;
  quote: Excerpt;
}
export interface ScoredSentence {
  text: string;
  score: number;
  /**
   * Whether it is the decisive sentence, or in its list
   */
  quoted: boolean;
}
export interface QuestionVector {
  /**
   * The id of the embedder's weights. Compare only vectors with the same id
   */
  embedding: string;
  /**
   * Of unit length
   */
  values: number[];
  /**
   * The cosine above which two questions are alike
   */
  recall_above: number;
}
export interface CandidatesRequest {
  /**
   * Only pages under this path may answer, such as /docs/
   */
  prefix?: string;
  /**
   * The path that the visitor is reading, which picks the version of the docs
   */
  page?: string;
  /**
   * The `profile` that /search-models gives
   */
  profile: string;
  vectors: number[][];
  lang?: string | null;
  counted?: boolean;
}
export interface CandidatesReply {
  candidates: Candidate[];
  languages: {
    [k: string]: Statistics;
  };
}
export interface Candidate {
  id: number;
  url: string;
  title: string;
  section: string;
  context: string;
  lang: string;
  lines: Line[];
  form: number | null;
  card: boolean;
  similarities: number[];
}
/**
 * A sentence, row or listing, with the white space after it.
 */
export interface Line {
  text: string;
  kind: ("paragraph" | "list" | "table" | "code") | "heading";
  block: number;
  layout: Layout;
  link: string;
}
/**
 * How the page shows a line: as a list's item, a table's row or a line of code.
 */
export interface Layout {
  depth: number;
  number: number | null;
  head: string[];
  cells: string[];
  language: string;
}
/**
 * What keyword scoring needs to know of all the site's passages in one language.
 */
export interface Statistics {
  passages: number;
  mean_length: number;
  /**
   * The rarity of each word of the candidates
   */
  weights: {
    [k: string]: number;
  };
  /**
   * The same for names such as C++
   */
  identifiers: {
    [k: string]: number;
  };
}
/**
 * All that a visitor may choose. The model, the sampling and the address are the owner's.
 */
export interface CloudRequest {
  messages: CloudMessage[];
  max_tokens: number;
  json_schema?: {
    [k: string]: unknown;
  } | null;
  /**
   * GBNF, which only llama.cpp follows
   */
  grammar?: string | null;
}
export interface CloudMessage {
  role: "system" | "user" | "assistant";
  content: string;
}
/**
 * What the endpoint did not report is left out of the JSON.
 */
export interface CloudReply {
  text: string;
  finish?: ("stop" | "length") | null;
  prompt_tokens?: number | null;
  output_tokens?: number | null;
}
/**
 * One sentence of an answer.
 */
export interface VerifierClaim {
  text: string;
  context: string;
  evidence: string[];
}
export interface Verdict {
  /**
   * The logit that the claim is supported
   */
  score: number;
  /**
   * For each part of the evidence, the logit that it helps
   */
  marks: number[];
}
export interface VisitorEvent {
  event?: ("quote" | "device" | "cloud" | "not_found" | "private" | "up" | "down") | null;
  unanswered?: string | null;
  lang?: string | null;
}
export interface ReferenceRequest {
  url: string;
  question: string;
  lang?: string | null;
}
export interface ReferenceReply {
  url: string;
  title: string;
  text: string;
}
