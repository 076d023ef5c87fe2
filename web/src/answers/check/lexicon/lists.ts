/** The word lists that the checker needs for each language. */

/**
 * Words have no capitals or accents. A list is separated by spaces, and "|" joins the entries that
 * mean the same. A pattern is the source of a regular expression.
 */
export interface WordLists {
  /** Zero to twenty, in order. */
  numbers: string;
  /** Thirty to ninety, in order. */
  tens: string;
  /** Hundred, thousand, million, billion. */
  scales: string;
  /** First to tenth. */
  ordinals: string;
  /** From Monday. */
  weekdays: string;
  months: string;
  /** Minute, hour, day, week, month, year. */
  periods: string;
  /** The words of each unit, after the symbol that stands for it. */
  units: string;
  /** What comes between an amount and its period, as in "$9 a month". */
  per: string;
  /** What comes between the ends of a range. */
  until: string;
  negators: string;
  /** Conjunctions that add to a list, across which a negation may carry. */
  and: string;
  /** Those of them that join two questions, and those that offer a choice. */
  plus: string;
  or: string;
  /** Words that rank one thing against another. */
  comparatives: string;
  /** Other words that open a clause. */
  but: string;
  /** Words that make a statement hold in some cases only. */
  conditions: string;
  /** The conditions that lift a negation. */
  exceptions: string;
  pronouns: string;
  yes: string;
  no: string;
  /** Pattern: the start of a question that asks for more than a yes or no. */
  asking: string;
  /** Words that hold a sentence together and claim nothing. */
  fillers: string;
  synonyms: string;
  /** Pairs. */
  opposites: string;
  /** Words that compare with a figure instead of stating it. */
  bounds: string;
  /** Words that commit the owner to something, so the evidence must have them too. */
  promises: string;
  /** Patterns with their plainer wording, applied in order to drafts and evidence alike. */
  rewrites: Record<string, string>;
  /** Pattern: the endings of words that are not names. */
  endings: string;
  /** Pattern: a model's name for its evidence. */
  source: string;
  /** Pattern: words that credit the evidence. Here and below, SOURCE stands for `source`. */
  attribution: string;
  /** Pattern: other harmless words before an answer. */
  leadIn: string;
  /** Pattern: a remark about the evidence, which an answer can do without. */
  aside?: string;
  /** Pattern: talk about the prompt or the model. */
  commentary: string;
  /** Pattern: the model does not know. */
  refusal: string;
}
