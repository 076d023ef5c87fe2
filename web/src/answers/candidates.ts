/** The passages that `/candidates` sends, and helpers to read their lines. */

export interface Layout {
  depth: number;
  number: number | null;
  head: string[];
  cells: string[];
  language: string;
}

/** A sentence, row or listing, with the white space after it. */
export interface Line {
  text: string;
  kind: "heading" | "paragraph" | "list" | "table" | "code";
  /** Lines of one paragraph, list or table share a number. */
  block: number;
  layout: Layout;
  /** What to add to the candidate's address to land here. */
  link: string;
}

export interface Candidate {
  /** A page's passages have consecutive ones. */
  id: number;
  url: string;
  title: string;
  section: string;
  /** The title and the headings above the text. */
  context: string;
  lang: string;
  lines: Line[];
  /** Set if it describes an authorised form. */
  form: number | null;
  card: boolean;
  /** Its cosine with each vector that was sent. */
  similarities: number[];
}

/** What keyword scoring needs to know of all the site's passages in one language. */
export interface Statistics {
  passages: number;
  mean_length: number;
  weights: Record<string, number>;
  identifiers: Record<string, number>;
}

export interface Candidates {
  candidates: Candidate[];
  languages: Record<string, Statistics>;
}

export const textOf = (lines: Line[]) => lines.map((line) => line.text).join("");

/** What the judge can mark in a line: each value of a row, or else all of it. */
export const partsOf = ({ kind, text }: Line) => (kind === "table" ? text.split("; ") : [text]);
