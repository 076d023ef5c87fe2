/** Arithmetic on #RRGGBB colours. */

export const INK = "#1B1F3B";
export const PAPER = "#FFFFFF";

export const channels = (color: string): number[] =>
  [1, 3, 5].map((at) => Number.parseInt(color.slice(at, at + 2), 16));

/** `share` of the way from one colour to another. */
export function mix(from: string, to: string, share: number): string {
  const ends = channels(to);
  const mixed = channels(from).map((start, at) => start + ((ends[at] ?? 0) - start) * share);
  const digits = mixed.map((value) => Math.round(value).toString(16).padStart(2, "0"));
  return `#${digits.join("").toUpperCase()}`;
}

function luminance(color: string): number {
  const [red = 0, green = 0, blue = 0] = channels(color).map((value) => (value / 255) ** 2.2);
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

/** The ratio by which WCAG judges legibility: 1 for equal colours, 21 for black and white. */
export function contrast(a: string, b: string): number {
  const [first, second] = [luminance(a) + 0.05, luminance(b) + 0.05];
  return Math.max(first / second, second / first);
}

/** A colour for text on this background. */
export const readableOn = (background: string): string =>
  contrast(background, PAPER) > contrast(background, INK) ? PAPER : INK;
