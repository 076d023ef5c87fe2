/** Turns untrusted JSON into a scene, or says exactly what is wrong with it. */

import { isRecord } from "../../shared/json";
import { wrapAngle } from "./geometry";
import { readPath } from "./path";
import type { Item, Scene } from "./types";
import { ALIGNMENTS, ANIMATIONS, FONTS, GENERATORS, ITEM_TYPES, LIMITS } from "./types";

/** Its message is for the user. */
export class SceneError extends Error {
  override name = "SceneError";
}

type Rule = [expected: string, accepts: (value: unknown) => boolean];

const among = (values: readonly unknown[]): Rule => [
  `one of ${values.join(", ")}`,
  (value) => values.includes(value),
];
const between = (low: number, high: number): Rule => [
  `a number from ${low} to ${high}`,
  (value) => typeof value === "number" && value >= low && value <= high,
];
const whole = (low: number, high: number): Rule => [
  `a whole number from ${low} to ${high}`,
  (value) => Number.isInteger(value) && between(low, high)[1](value),
];
const words = (low: number, high: number): Rule => [
  `text of ${low} to ${high} characters`,
  (value) => typeof value === "string" && value.length >= low && value.length <= high,
];
const FLAG: Rule = ["true or false", (value) => typeof value === "boolean"];
const COLOR: Rule = [
  "a colour such as #F1C40F",
  (value) => typeof value === "string" && /^#[0-9a-f]{6}$/i.test(value),
];
const COORDINATE = between(-LIMITS.size, LIMITS.size);
const isPair = (value: unknown) =>
  Array.isArray(value) && value.length === 2 && value.every(COORDINATE[1]);

const ITEM: Record<keyof Item, Rule> = {
  id: words(1, 64),
  type: among(ITEM_TYPES),
  x: COORDINATE,
  y: COORDINATE,
  width: between(0, LIMITS.size),
  height: between(0, LIMITS.size),
  color: COLOR,
  rotation: ["a number of degrees", Number.isFinite],
  opacity: between(0, 1),
  animation: among(ANIMATIONS),
  stroke: COLOR,
  strokeWidth: between(0, 200),
  hollow: FLAG,
  radius: between(0, LIMITS.size),
  text: words(0, LIMITS.text),
  font: among(FONTS),
  bold: FLAG,
  italic: FLAG,
  align: among(ALIGNMENTS),
  sides: whole(3, LIMITS.sides),
  points: [
    `a list of 3 to ${LIMITS.sides} [x, y] pairs`,
    (value) =>
      Array.isArray(value) && whole(3, LIMITS.sides)[1](value.length) && value.every(isPair),
  ],
  path: [
    `SVG path data of at most ${LIMITS.path} characters`,
    (value) => typeof value === "string" && value.length <= LIMITS.path && !!readPath(value),
  ],
};

const SCENE: Record<keyof Scene, Rule> = {
  background: COLOR,
  generator: among(GENERATORS),
  seed: whole(0, 2 ** 32 - 1),
  selected: ITEM.id,
  items: [
    `a list of at most ${LIMITS.items} items`,
    (value) => Array.isArray(value) && value.length <= LIMITS.items,
  ],
};

/** The fields that have a rule. Others are left behind, and null counts as absent. */
function fields(value: unknown, rules: Record<string, Rule>, required: string[], where: string) {
  if (!isRecord(value)) throw new SceneError(`${where} must be a JSON object.`);
  const known: Record<string, unknown> = {};
  for (const [name, [expected, accepts]] of Object.entries(rules)) {
    const field = value[name];
    if (field === undefined || field === null) {
      if (required.includes(name)) throw new SceneError(`${where} has no "${name}".`);
    } else if (accepts(field)) {
      known[name] = typeof field === "object" ? structuredClone(field) : field;
    } else {
      const shown = typeof field === "number" ? String(field) : JSON.stringify(field);
      const short = shown.length > 40 ? `${shown.slice(0, 40)}…` : shown;
      throw new SceneError(`${where}: "${name}" must be ${expected}, not ${short}.`);
    }
  }
  return known;
}

export function checkItem(value: unknown, where = "The item"): Item {
  const required = ["id", "type", "x", "y", "width", "height", "color"];
  if (isRecord(value) && (value.type === "text" || value.type === "path")) {
    required.push(value.type);
  }
  const known = fields(value, ITEM, required, where) as unknown as Item;
  const { rotation = 0, opacity = 1, animation = "none" } = known as Partial<Item>;
  return { ...known, rotation: wrapAngle(rotation), opacity, animation };
}

/** A copy of a scene with its defaults filled in. */
export function checkScene(value: unknown): Scene {
  const known = fields(value, SCENE, ["items"], "The scene") as Partial<Scene>;
  const items = (known.items ?? []).map((item, index) => checkItem(item, `Item ${index + 1}`));
  const ids = items.map(({ id }) => id);
  const repeated = ids.find((id, index) => ids.indexOf(id) !== index);
  if (repeated) throw new SceneError(`Two items have the id "${repeated}".`);
  const selected = ids.find((id) => id === known.selected) ?? null;
  return { background: "#FFFFFF", generator: null, ...known, selected, items };
}
