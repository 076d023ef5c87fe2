/** Edits. Each returns a new, valid scene, or throws a SceneError. */

import { checkItem, SceneError } from "./check";
import { clamp } from "./geometry";
import { CANVAS, type Item, type ItemType, LIMITS, type Scene } from "./types";

export type Changes = Partial<Omit<Item, "id">>;

const DEFAULTS: Partial<Record<ItemType, Changes>> = {
  ellipse: { width: 180, height: 110 },
  rectangle: { width: 180, height: 110 },
  line: { width: 200, height: 6 },
  arrow: { width: 180, height: 70 },
  text: { width: 320, height: 70, text: "Your text" },
  polygon: { sides: 8 },
  path: { path: "M0 50 C20 0 30 0 50 50 S80 100 100 50", width: 200 },
};

export const emptyScene = (): Scene => ({
  background: "#FFFFFF",
  generator: null,
  selected: null,
  items: [],
});

export const findItem = (scene: Scene, id: string | null): Item | undefined =>
  scene.items.find((item) => item.id === id);

export function getItem(scene: Scene, id: string): Item {
  const item = findItem(scene, id);
  if (!item) throw new SceneError(`There is no item "${id}".`);
  return item;
}

function nextId({ items }: Scene): string {
  const numbers = items.map(({ id }) => Number(id.match(/^item_(\d{1,9})$/)?.[1] ?? 0));
  let number = Math.max(0, ...numbers) + 1;
  while (items.some(({ id }) => id === `item_${number}`)) number += 1;
  return `item_${number}`;
}

/** An item that is not yet in the scene: by default in the middle, at its type's usual size. */
export function newItem(scene: Scene, type: ItemType, changes: Changes = {}): Item {
  const given = Object.entries(changes).filter(([, value]) => value !== undefined);
  const centred = { x: CANVAS.width / 2, y: CANVAS.height / 2, width: 120, height: 120 };
  const usual = { ...centred, color: "#3498DB", ...DEFAULTS[type] };
  return checkItem({ ...usual, ...Object.fromEntries(given), type, id: nextId(scene) });
}

/** Puts an item in front and selects it. */
export function addItem(scene: Scene, type: ItemType, changes: Changes = {}): Scene {
  if (scene.items.length >= LIMITS.items) {
    throw new SceneError(`A canvas holds at most ${LIMITS.items} items.`);
  }
  const item = newItem(scene, type, changes);
  return { ...scene, selected: item.id, items: [...scene.items, item] };
}

/** Changes an item and selects it. `undefined` removes an optional field. */
export function changeItem(scene: Scene, id: string, changes: Changes): Scene {
  const changed = checkItem({ ...getItem(scene, id), ...changes, id });
  const items = scene.items.map((item) => (item.id === id ? changed : item));
  return { ...scene, selected: id, items };
}

export function removeItem(scene: Scene, id: string): Scene {
  const gone = getItem(scene, id);
  const selected = scene.selected === id ? null : scene.selected;
  return { ...scene, selected, items: scene.items.filter((item) => item !== gone) };
}

/** Puts a copy in front, a little to one side, and selects it. */
export function duplicateItem(scene: Scene, id: string): Scene {
  const item = getItem(scene, id);
  const aside = (at: number, size: number) => clamp(at + 24 > size ? at - 24 : at + 24, 0, size);
  const place = { x: aside(item.x, CANVAS.width), y: aside(item.y, CANVAS.height) };
  return addItem(scene, item.type, { ...item, ...place });
}

/** Moves an item up the stack by so many layers, or down; ±Infinity is the front or back. */
export function raiseItem(scene: Scene, id: string, layers: number): Scene {
  const item = getItem(scene, id);
  const others = scene.items.filter((other) => other !== item);
  const index = clamp(scene.items.indexOf(item) + layers, 0, others.length);
  return { ...scene, selected: id, items: others.toSpliced(index, 0, item) };
}
