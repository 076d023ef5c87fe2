/** What a canvas holds. Scenes are plain JSON and are never changed in place. */

export const CANVAS = { width: 800, height: 600 } as const;

export const ITEM_TYPES = [
  "circle",
  "ellipse",
  "rectangle",
  "triangle",
  "diamond",
  "pentagon",
  "hexagon",
  "star",
  "heart",
  "line",
  "arrow",
  "text",
  "polygon",
  "path",
] as const;
export const ANIMATIONS = [
  "none",
  "pulse",
  "rotate",
  "bounce",
  "fade",
  "wobble",
  "slide",
  "typewriter",
] as const;
export const GENERATORS = ["sunburst", "grid", "waves", "starfield", "bokeh", "confetti"] as const;
export const FONTS = ["sans", "serif", "rounded", "condensed", "mono", "script"] as const;
export const ALIGNMENTS = ["left", "center", "right"] as const;

export const LIMITS = { items: 500, text: 1000, path: 2000, sides: 64, size: 10_000 } as const;

export type ItemType = (typeof ITEM_TYPES)[number];
export type Animation = (typeof ANIMATIONS)[number];
export type Generator = (typeof GENERATORS)[number];
export type Font = (typeof FONTS)[number];
export type Alignment = (typeof ALIGNMENTS)[number];

export interface Point {
  x: number;
  y: number;
}

/** A centre, a size before rotation, and degrees clockwise. */
export interface Box extends Point {
  width: number;
  height: number;
  rotation: number;
}

export interface Item extends Box {
  id: string;
  type: ItemType;
  /** #RRGGBB */
  color: string;
  opacity: number;
  animation: Animation;
  /** The outline's colour. Without one there is no outline. */
  stroke?: string;
  /** Of the outline, or of a line or hollow shape itself. */
  strokeWidth?: number;
  /** Drawn as an outline in `color`, with no fill. */
  hollow?: boolean;
  /** Of a rectangle's corners. */
  radius?: number;
  /** A text item's words, which wrap and are sized to fill its box. */
  text?: string;
  font?: Font;
  bold?: boolean;
  italic?: boolean;
  align?: Alignment;
  /** Of a regular polygon. */
  sides?: number;
  /** The corners of any other polygon, from 0 to 100 across and down its box. */
  points?: [number, number][];
  /** SVG path data, from 0 to 100 across and down its box. */
  path?: string;
}

export interface Scene {
  background: string;
  generator: Generator | null;
  /** Picks one of a generator's variations. */
  seed?: number;
  /** The item last touched, which "it" means. */
  selected: string | null;
  /** Back to front. */
  items: Item[];
}
