/** Describes a scene's items to the assistant, in the words that people use for them. */

import type { Snapshot, Thing } from "../../actions/types";
import { ITEM_TYPES, type Item, type Scene } from "../scene/types";
import { hintsIn } from "./hints";
import { colorName } from "./palette";

const SYNONYMS: Record<string, string[]> = {
  circle: ["dot", "ball", "disc", "round"],
  ellipse: ["oval"],
  rectangle: ["box", "rect", "bar", "block"],
  square: ["rectangle", "box", "block"],
  diamond: ["rhombus"],
  text: ["words", "writing", "label", "lettering"],
  gray: ["grey"],
  cyan: ["teal", "turquoise"],
  purple: ["violet"],
  yellow: ["gold"],
  left: ["leftmost"],
  right: ["rightmost"],
  top: ["upper", "topmost", "higher"],
  bottom: ["lower", "lowest"],
  small: ["smaller", "smallest", "little", "tiny"],
  big: ["bigger", "biggest", "large", "larger", "largest"],
};
const KINDS = [...ITEM_TYPES, "square", "oval"];

export const kindOf = ({ type, width, height }: Item): string =>
  type === "rectangle" && width === height ? "square" : type;

/** How an item differs from others of its type: as the leftmost, the smallest and so on. */
function extremes(item: Item, others: Item[]): string[] {
  const side = (measure: (item: Item) => number, low: string, high: string) => {
    const gaps = others.map((other) => measure(item) - measure(other));
    return gaps.every((gap) => gap < -10) ? [low] : gaps.every((gap) => gap > 10) ? [high] : [];
  };
  if (!others.length) return [];
  const across = side(({ x }) => x, "left", "right");
  const down = side(({ y }) => y, "top", "bottom");
  const size = side(({ width, height }) => Math.sqrt(width * height), "small", "big");
  return [...across, ...down, ...(across.length || down.length ? [] : ["middle"]), ...size];
}

function toThing(item: Item, scene: Scene): Thing {
  const others = scene.items.filter((other) => other !== item && other.type === item.type);
  const [kind, color] = [kindOf(item), colorName(item.color)];
  const distinctions = extremes(item, others);
  const aliases = [kind, color, ...distinctions].flatMap((word) => SYNONYMS[word] ?? []);
  if (item.type !== "text") {
    const sole = scene.items.every((other) => other === item || other.type === "text");
    if (sole) aliases.push("shape");
    return { id: item.id, kind, traits: [color, ...distinctions], aliases };
  }
  const largest = others.every((other) => other.height <= item.height);
  aliases.push(...distinctions, ...(largest ? ["title", "heading", "headline"] : ["subtitle"]));
  if (!largest || !others.length) aliases.push("caption");
  return { id: item.id, kind, label: item.text, traits: [color], aliases };
}

/** One command takes several snapshots of the same scene. */
const cache = new WeakMap<Scene, Snapshot>();

export function snapshotOf(scene: Scene): Snapshot {
  const known = cache.get(scene);
  if (known) return known;
  const hintsFor = hintsIn(scene);
  const things = scene.items.map((item) => {
    let hints: Thing["hints"];
    return {
      ...toThing(item, scene),
      // Most snapshots are only searched for an id.
      get hints() {
        hints ??= hintsFor(item);
        return hints;
      },
    };
  });
  const snapshot = { things, it: scene.selected, kinds: KINDS };
  cache.set(scene, snapshot);
  return snapshot;
}
