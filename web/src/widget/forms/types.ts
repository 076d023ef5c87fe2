/** An authorised form, and the values that a visitor has confirmed for it. */

import type { Vocabulary } from "../../actions/types";

export interface FormField {
  name: string;
  type: string;
  label: string;
  /** Each choice's value and wording. */
  options: [string, string][];
  /** Its name in the form's tool. */
  argument: string;
  holds: "name" | "email" | "tel" | "";
}

export interface Form {
  id: number;
  url: string;
  purpose: string;
  lang: string;
  fields: FormField[];
  vocabulary: Vocabulary;
}

/** By the field's name. */
export type FormValues = Record<string, string>;

export interface Proposal extends Pick<Form, "url" | "lang" | "fields"> {
  values: FormValues;
  /** In milliseconds since the epoch. */
  expires: number;
}

export type FillResult =
  | { status: "filled"; written: string[]; kept: string[] }
  | { status: "expired" | "missing" | "language" | "withdrawn" };
