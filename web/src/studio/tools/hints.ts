/** Scores how well words such as "left" and "big" fit each item. */

import { channels } from "../scene/color";
import { CANVAS, type Item, type Scene } from "../scene/types";
import { colorName, NAMED_COLORS } from "./palette";

type Hints = Record<string, number>;

/** High enough to be chosen when nothing fits better, and too low to be included in "all". */
const WEAK_MATCH = 0.45;
const NEAR_COLOR = 70;
const ORDINALS = ["first", "second", "third", "fourth"];
const LOOKALIKES: Record<string, string[]> = {
  circle: ["ellipse", "oval"],
  ellipse: ["circle"],
  rectangle: ["square"],
};
const PALETTE = Object.entries(NAMED_COLORS).map(([name, color]) => ({
  words: name.split(" "),
  family: colorName(color),
  rgb: channels(color),
}));
/** A measure, and the words for little and for much of it. */
const SCALES: [(item: Item) => number, string, string][] = [
  [({ width, height }) => Math.sqrt(width * height), "small", "big"],
  [({ width }) => width, "narrow", "wide"],
  [({ height }) => height, "short", "tall"],
  [({ color }) => channels(color).reduce((sum, channel) => sum + channel), "dark", "light"],
];

/** Scores for a pair of opposite words. Neither is 0, which would mean no match at all. */
const opposites = (degree: number, low: string, high: string): Hints => {
  const within = Math.min(0.99, Math.max(0.01, degree));
  return { [low]: 1 - within, [high]: within };
};

function colorHints(color: string): Hints {
  const [own, family] = [channels(color), colorName(color)];
  const hints: Hints = {};
  for (const named of PALETTE) {
    const distance = Math.hypot(...named.rgb.map((channel, at) => channel - (own[at] ?? 0)));
    if (named.family !== family && distance > NEAR_COLOR) continue;
    for (const word of named.words.filter((each) => each !== family)) {
      hints[word] = Math.max(hints[word] ?? 0, WEAK_MATCH * (1 - distance / 500));
    }
  }
  return hints;
}

function placeHints(item: Item, row: Item[]): Hints {
  const [across, down] = [item.x / CANVAS.width, item.y / CANVAS.height];
  const between = (["x", "y"] as const).some(
    (axis) =>
      row.some((other) => other[axis] < item[axis] - 30) &&
      row.some((other) => other[axis] > item[axis] + 30),
  );
  const ordinal = ORDINALS[row.indexOf(item)];
  return {
    ...opposites(across, "left", "right"),
    ...opposites(down, "top", "bottom"),
    middle: Math.max(0.01, 0.7 - Math.hypot(across - 0.5, down - 0.5)) + (between ? 0.3 : 0),
    ...(ordinal && { [ordinal]: 1 }),
    ...(row.at(-1) === item && { last: 1 }),
  };
}

export function hintsIn({ items, selected }: Scene): (item: Item) => Hints {
  const scales = SCALES.map(([measure, low, high]) => {
    const [least, most] = [Math.min(...items.map(measure)), Math.max(...items.map(measure))];
    return (item: Item) => opposites((measure(item) - least + 1) / (most - least + 2), low, high);
  });
  const inReadingOrder = items.toSorted((a, b) => a.x + a.y - b.x - b.y);
  return (item) => {
    const row = inReadingOrder.filter(({ type }) => type === item.type);
    const facts = {
      shape: item.type !== "text",
      other: item.id !== selected,
      newest: item === items.at(-1),
      animated: item.animation !== "none",
      tilted: item.rotation !== 0,
      faded: item.opacity < 1,
    };
    return Object.assign(
      colorHints(item.color),
      Object.fromEntries((LOOKALIKES[item.type] ?? []).map((word) => [word, WEAK_MATCH])),
      Object.fromEntries(Object.entries(facts).flatMap(([word, is]) => (is ? [[word, 1]] : []))),
      placeHints(item, row),
      ...scales.map((scale) => scale(item)),
    );
  };
}
