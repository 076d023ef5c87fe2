/** Guesses a reply's next tokens from its prompt, since an answer mostly copies its evidence. */

/** The fewest tokens of a reply that must match the prompt before it is taken to be copying. */
const SHORTEST_MATCH = 2;
/** After a match of this length, a long guess is worth its cost. */
const LONG_MATCH = 4;
const SHORT_GUESS = 3;
const LONGEST_COMPARED = 16;

export class PromptLookup {
  #needed = SHORTEST_MATCH;

  constructor(private readonly prompt: number[]) {}

  /** What follows the longest, and then the latest, place where the reply's end is in the prompt. */
  guess(reply: number[], most: number): number[] {
    const { prompt } = this;
    const compared = Math.min(reply.length, LONGEST_COMPARED);
    let [bestEnd, bestLength] = [0, 0];
    for (let end = 1; end < prompt.length; end++) {
      let length = 0;
      while (length < compared && prompt[end - 1 - length] === reply.at(-1 - length)) length++;
      if (length >= bestLength) [bestEnd, bestLength] = [end, length];
    }
    if (bestLength < this.#needed) return [];
    const count = bestLength < LONG_MATCH ? Math.min(most, SHORT_GUESS) : most;
    return prompt.slice(bestEnd, bestEnd + count);
  }

  /** A wrong guess costs time, so each one makes the next need a longer match. */
  learn(helped: boolean): void {
    this.#needed = helped ? SHORTEST_MATCH : this.#needed + 1;
  }
}
