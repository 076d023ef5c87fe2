/** Code in a model's text: a fenced listing, or a span in backticks. */

/** It has one group, so `split` keeps the code at the odd places. */
const CODE = /(```[\s\S]+?```|`[^`\n]+`)/g;
/** Stands in for code. It is in Unicode's private use area, so no rule about prose matches it. */
const MASK = "\ue000";

/** Prose at the even places, and code with its backticks at the odd ones. */
export const splitCode = (text: string): string[] => text.split(CODE);

export const isListing = (code: string): boolean => code.startsWith("```");

/** The code without its backticks. */
export const bare = (code: string): string =>
  isListing(code) ? code.slice(3, -3).replace(/^\n|\n$/g, "") : code.slice(1, -1);

/** Text of the same length, in which the code is letters only. */
export const blankCode = (text: string): string =>
  text.replace(CODE, (code) => "X".repeat(code.length));

/** Applies a change that is meant for prose, and leaves the code as it is. */
export function keepingCode(text: string, change: (prose: string) => string): string {
  const kept: string[] = [];
  const masked = text.replace(CODE, (code) => `${MASK}${kept.push(code) - 1}${MASK}`);
  const restore = (_: string, at: string) => kept[Number(at)] ?? "";
  return change(masked).replace(new RegExp(`${MASK}(\\d+)${MASK}`, "g"), restore);
}
