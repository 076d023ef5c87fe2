/** Corrects mistyped and shortened terms. Mirrors src/tabside/index/spelling.py. */

const MAX_GUESSES = 2;
const MIN_TYPO_LENGTH = 4;
const SHORTHAND = /^[b-df-hj-np-tv-xz]{2,4}$/;
const LETTERS = /^\p{L}+$/u;

/** `known` must be ordered by frequency, commonest first. */
export function corrections(term: string, known: string[]): string[] {
  // People seldom get the first letter wrong.
  const sameInitial = known.filter((each) => each[0] === term[0] && LETTERS.test(each));
  return sameInitial.filter(resembling(term)).slice(0, MAX_GUESSES);
}

function resembling(term: string): (known: string) => boolean {
  if (SHORTHAND.test(term)) {
    // Stems have no plural, so "hrs" is looked for as "hr".
    const letters = term.length > 2 ? term.replace(/s$/, "") : term;
    const spread = new RegExp(`^${[...letters].join(".{0,3}")}`);
    return (known) => spread.test(known);
  }
  const near = LETTERS.test(term) && term.length >= MIN_TYPO_LENGTH ? oneLetterDeletions(term) : [];
  return (known) => oneLetterDeletions(known).some((each) => near.includes(each));
}

/** Two terms share one of these if a letter was added, dropped, changed or moved. */
function oneLetterDeletions(term: string): string[] {
  return Array.from({ length: term.length + 1 }, (_, i) => term.slice(0, i) + term.slice(i + 1));
}
