/** The values that a visitor has confirmed for a form, and the result of filling them in. */

import type { Form } from "../../shared/api";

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
