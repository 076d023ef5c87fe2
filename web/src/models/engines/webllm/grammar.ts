/** Rewrites a grammar into a form that XGrammar compiles quickly. */

const LITERAL_OR_TEXT = /"(?:[^"\\]|\\.)*"|\[(?:[^\]\\]|\\.)*\]|char\{(\d+),\d+\}/g;

/**
 * XGrammar works out the allowed tokens for every place in every rule, and a counted repeat has as
 * many places as its limit. So text loses its upper limit, which validation then enforces.
 */
export const forXGrammar = (grammar: string): string =>
  grammar.replace(LITERAL_OR_TEXT, (whole, least?: string) =>
    least === undefined ? whole : Number(least) ? "char+" : "char*",
  );
