/** Lays text out as large as will fit its box. */

import type { Font, Item } from "../scene/types";

export const LINE_HEIGHT = 1.15;

/** Fonts that devices already have, so that nothing is downloaded and exports stand alone. */
export const FAMILIES: Record<Font, string> = {
  sans: "Inter, 'Helvetica Neue', 'Segoe UI', Roboto, Arial, sans-serif",
  serif: "Georgia, 'Noto Serif', 'Times New Roman', serif",
  rounded: "ui-rounded, 'Arial Rounded MT Bold', Nunito, Quicksand, Comfortaa, sans-serif",
  condensed:
    "'Avenir Next Condensed', 'Arial Narrow', 'Roboto Condensed', 'Liberation Sans Narrow', sans-serif-condensed, sans-serif",
  mono: "Menlo, Consolas, 'Liberation Mono', monospace",
  script: "'Snell Roundhand', 'Segoe Script', 'Dancing Script', 'URW Chancery L', Z003, cursive",
};

export interface TextLayout {
  size: number;
  lines: string[];
}

/** The width of some text at a size of 1. */
export type Measure = (text: string) => number;

const WORDS = new Intl.Segmenter(undefined, { granularity: "word" });
const UNSPACED = /^[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}\p{sc=Mymr}]/u;

/** The pieces that a line may break between: after a space, or by word where there are none. */
function pieces(paragraph: string): string[] {
  const found: string[] = [];
  for (const { segment } of WORDS.segment(paragraph)) {
    const last = found.at(-1);
    if (last === undefined || last.endsWith(" ") || UNSPACED.test(segment)) found.push(segment);
    else found[found.length - 1] = last + segment;
  }
  return found;
}

export function fitText(text: string, width: number, height: number, measure: Measure): TextLayout {
  // XML cannot hold control characters, so an export with one would not open.
  const clean = text.toWellFormed().replace(/\r\n?/g, "\n");
  const paragraphs = clean.split("\n").map((paragraph) =>
    pieces(paragraph.replace(/[\p{Cc}\uFFFE\uFFFF]/gu, " ")).map((piece) => ({
      piece,
      whole: measure(piece),
      visible: measure(piece.trimEnd()),
    })),
  );
  const wrap = (room: number) =>
    paragraphs.flatMap((paragraph) => {
      const lines = [""];
      let used = 0;
      for (const { piece, whole, visible } of paragraph) {
        if (used && used + visible > room) {
          lines.push("");
          used = 0;
        }
        lines[lines.length - 1] += piece;
        used += whole;
      }
      return lines.map((line) => line.trimEnd());
    });

  const widest = Math.max(0.01, ...paragraphs.flat().map(({ visible }) => visible));
  let [fits, tooBig] = [0.1, Math.min(width / widest, height / LINE_HEIGHT)];
  while (tooBig - fits > 0.05) {
    const size = (fits + tooBig) / 2;
    if (wrap(width / size).length * size * LINE_HEIGHT <= height) fits = size;
    else tooBig = size;
  }
  return { size: fits, lines: wrap(width / fits) };
}

export const fontAt = ({ italic, bold, font = "sans" }: Item, size: number): string =>
  `${italic ? "italic" : "normal"} ${bold ? 800 : 500} ${size}px/${LINE_HEIGHT} ${FAMILIES[font]}`;

const laidOut = new WeakMap<Item, TextLayout>();
let context: CanvasRenderingContext2D | null;

export function layoutText(item: Item): TextLayout {
  context ??= document.createElement("canvas").getContext("2d");
  const known = laidOut.get(item);
  if (known) return known;
  if (context) context.font = fontAt(item, 100);
  const measure: Measure = (text) => (context?.measureText(text).width ?? 0) / 100;
  const layout = fitText(item.text ?? "", item.width, item.height, measure);
  laidOut.set(item, layout);
  return layout;
}
