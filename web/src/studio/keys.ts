/** Keyboard shortcuts for editing. */

import { changeItem, duplicateItem, findItem, raiseItem, removeItem } from "./scene/edit";
import { clamp, round } from "./scene/geometry";
import type { SceneStore } from "./scene/store";
import { type Item, LIMITS, type Scene } from "./scene/types";
import { onCanvas } from "./tools/layout";

export const SHORTCUTS = [
  ["N, P", "Select the next or previous item"],
  ["Arrows", "Move it; further with Shift"],
  ["+ −", "Resize it"],
  ["[ ]", "Rotate it"],
  ["PgUp, PgDn", "Bring it forward or send it back"],
  ["Enter", "Edit its text"],
  ["Ctrl D, Delete", "Duplicate or delete it"],
  ["Ctrl Z, Ctrl Y", "Undo and redo"],
];

/** Whether the key was one of undo's or redo's. */
export function historyKey(event: KeyboardEvent, store: SceneStore): boolean {
  const key = event.key.toLowerCase();
  if (!(event.ctrlKey || event.metaKey) || !["y", "z"].includes(key)) return false;
  if (key === "y" || event.shiftKey) store.redo();
  else store.undo();
  return true;
}

/** Whether the key meant something on the canvas. */
export function canvasKey(event: KeyboardEvent, store: SceneStore): boolean {
  const { items, selected } = store.scene;
  const item = findItem(store.scene, selected);
  const command = (event.ctrlKey || event.metaKey) && !event.altKey;
  const key = (command ? "Command+" : "") + event.key;
  if (key === "n" || key === "p") {
    const next = item ? items.indexOf(item) + (key === "n" ? 1 : -1) : 0;
    store.select(items.at(next % items.length)?.id ?? null);
    return true;
  }
  const edit = item && editFor(key, item, event.shiftKey ? 10 : 1);
  // Nudges in a row are one step to undo.
  if (edit) store.update(edit, key.startsWith("Arrow") ? `nudge ${item.id}` : undefined);
  return edit !== undefined;
}

function editFor(key: string, item: Item, step: number): ((scene: Scene) => Scene) | undefined {
  const { id, x, y, width, height, rotation } = item;
  const move = (dx: number, dy: number) => (scene: Scene) =>
    changeItem(scene, id, onCanvas({ x: x + dx * step, y: y + dy * step }));
  const scale = (by: number) => (scene: Scene) => {
    const side = (size: number) => round(clamp(size * by, 1, LIMITS.size));
    return changeItem(scene, id, { width: side(width), height: side(height) });
  };
  const edits: Record<string, (scene: Scene) => Scene> = {
    ArrowLeft: move(-1, 0),
    ArrowRight: move(1, 0),
    ArrowUp: move(0, -1),
    ArrowDown: move(0, 1),
    "+": scale(1.1),
    "=": scale(1.1),
    "-": scale(1 / 1.1),
    "[": (scene) => changeItem(scene, id, { rotation: rotation - 15 }),
    "]": (scene) => changeItem(scene, id, { rotation: rotation + 15 }),
    PageUp: (scene) => raiseItem(scene, id, 1),
    PageDown: (scene) => raiseItem(scene, id, -1),
    Delete: (scene) => removeItem(scene, id),
    Backspace: (scene) => removeItem(scene, id),
    Escape: (scene) => ({ ...scene, selected: null }),
    "Command+d": (scene) => duplicateItem(scene, id),
  };
  return edits[key];
}
