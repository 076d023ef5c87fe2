/** Compares a user's words with an app's, allowing for plurals and typos. */

import { words } from "../shared/text/terms";

export { words };

const COUNTS = "two three four five six seven eight nine ten eleven twelve".split(" ");

/** Words, hex colours, and numbers as digits apart from their units. */
export const tokens = (text: string): string[] =>
  text
    .toLowerCase()
    .replace(/(\d),(?=\d{3}\b)/g, "$1")
    .split(/(#[\da-f]{6}\b|\d+(?:\.\d+)?)/)
    .flatMap((part, at) => (at % 2 ? (part[0] === "#" ? part : String(Number(part))) : words(part)))
    .map((word) => (COUNTS.includes(word) ? String(COUNTS.indexOf(word) + 2) : word));

/** Whether one word becomes the other by adding, dropping or swapping two letters. */
function isTypo(a: string, b: string): boolean {
  if (Math.max(a.length, b.length) < 5 || Math.abs(a.length - b.length) > 1) return false;
  const at = [...a].findIndex((letter, i) => letter !== b[i]);
  // A letter more at either end makes another word, as "start" and "bright" are.
  if (at <= 0 || at >= Math.min(a.length, b.length)) return false;
  const [restA, restB] = [a.slice(at), b.slice(at)];
  const swapped = restA.charAt(1) + restA.charAt(0) + restA.slice(2);
  return restA.slice(1) === restB || restB.slice(1) === restA || swapped === restB;
}

export const plural = (word: string): string => word + (/(s|x|ch|sh)$/.test(word) ? "es" : "s");

export const isSameWord = (said: string, known: string): boolean =>
  said === known || said === plural(known) || (!/\d/.test(said) && isTypo(said, known));

export const hasWord = (said: string[], known: string): boolean =>
  said.some((word) => isSameWord(word, known));

/** `said` without one occurrence of each of `used`. */
export function without(said: string[], used: string[]): string[] {
  const left = [...said];
  for (const word of used) {
    const at = left.findLastIndex((each) => isSameWord(each, word));
    if (at >= 0) left.splice(at, 1);
  }
  return left;
}

export const oneLine = (text: string): string => text.replace(/[\s\p{Cc}]+/gu, " ").trim();
