/** What each of Studio's tools does. Each returns a sentence that says what it did. */

import { Things } from "../../actions/things";
import { plural } from "../../actions/words";
import { exportAs, type Format } from "../draw/export";
import { SceneError } from "../scene/check";
import { readableOn } from "../scene/color";
import * as edit from "../scene/edit";
import { clamp, round } from "../scene/geometry";
import type { SceneStore } from "../scene/store";
import { type Animation, type Generator, type Item, type ItemType, LIMITS } from "../scene/types";
import { aligned, arrange, atPlace, beside, freeSpot, onCanvas } from "./layout";
import { NAMED_COLORS } from "./palette";
import { snapshotOf } from "./snapshot";

type OnItem<More = unknown> = { item: string } & More;
type Where = { place?: string; x?: number; y?: number };
type Sides = { width?: number; height?: number };
type NewItemOptions = Where & Sides & { color?: string; size?: string; count?: number };
type Style = Pick<Item, "stroke" | "hollow" | "radius" | "font" | "bold" | "italic">;

const SIZES: Record<string, number> = { tiny: 0.35, small: 0.6, big: 1.7, huge: 2.6 };
const CHANGES: Record<string, [number, number]> = {
  bigger: [1.4, 1.4],
  smaller: [0.7, 0.7],
  double: [2, 2],
  half: [0.5, 0.5],
  wider: [1.4, 1],
  narrower: [0.7, 1],
  taller: [1, 1.4],
  shorter: [1, 0.7],
};
const LAYERS: Record<string, number> = {
  front: Infinity,
  back: -Infinity,
  forward: 1,
  backward: -1,
};
const STEP = 60;

const toHex = (color: string) => NAMED_COLORS[color] ?? color.toUpperCase();
const keepsShape = ({ type, width, height }: Item) => type !== "rectangle" && width === height;

/** `current` gives the store to work on, which during a command is its draft. */
export function handlersFor(current: () => SceneStore) {
  const scene = () => current().scene;
  const get = (id: string) => edit.getItem(scene(), id);

  function named(id: string): string {
    const things = new Things(snapshotOf(scene()));
    const [thing] = things.matching(id);
    return thing?.label ? `“${things.name(thing)}”` : `the ${thing && things.name(thing)}`;
  }

  function change(id: string, changes: edit.Changes, verb: string, how = ""): string {
    const name = named(id);
    current().update((now) => edit.changeItem(now, id, changes));
    return `${verb} ${name}${how && ` ${how}`}.`;
  }

  function create(
    type: ItemType,
    noun: string,
    options: NewItemOptions,
    more: edit.Changes = {},
  ): string {
    const { color, size = "", place, count = 1, width, height } = options;
    const usual = edit.newItem(scene(), type, {
      ...more,
      color: color ? toHex(color) : more.color,
    });
    const scale = Math.min(SIZES[size] ?? 1, 760 / usual.width);
    const even = usual.width === usual.height;
    const box = {
      ...usual,
      width: width ?? ((even && height) || round(usual.width * scale)),
      height: height ?? ((even && width) || round(usual.height * scale)),
    };
    const { each, offsets, whole } = arrange(box, count, place === "left" || place === "right");
    const spot = place ? atPlace(whole, place) : freeSpot(whole, scene().items);
    const { x = spot.x, y = spot.y } = options;
    for (const offset of offsets) {
      const centre = onCanvas({ x: x + offset.x, y: y + offset.y });
      current().update((now) => edit.addItem(now, type, { ...box, ...each, ...centre }));
    }
    if (type === "text") return `Wrote “${more.text}”.`;
    const what = [color, count > 1 ? plural(noun) : noun].filter(Boolean).join(" ");
    return `Added ${count > 1 ? count : /^[aeiou]/.test(what) ? "an" : "a"} ${what}.`;
  }

  function historyMessage(moved: boolean, direction: string): string {
    if (!moved) throw new SceneError(`There is nothing to ${direction}.`);
    return direction === "undo" ? "Undid the last change." : "Made the change again.";
  }

  return {
    add({ shape, ...options }: NewItemOptions & { shape: string }) {
      if (shape === "square")
        return create("rectangle", shape, options, { width: 120, height: 120 });
      return create(shape === "oval" ? "ellipse" : (shape as ItemType), shape, options);
    },
    add_text({ text, ...options }: NewItemOptions & { text: string }) {
      const length = text.length * 32;
      const box = {
        width: clamp(length, 60, 720),
        height: 64 * Math.min(4, Math.ceil(length / 900)),
      };
      const color = readableOn(scene().background);
      return create("text", "text", options, { ...box, text, color, bold: true });
    },
    add_polygon: ({ sides, points, ...options }: NewItemOptions & Pick<Item, "sides" | "points">) =>
      create("polygon", "polygon", options, { sides, points }),
    add_path: ({ path, ...options }: NewItemOptions & { path: string }) =>
      create("path", "path", options, { path, width: 160, height: 160 }),
    set_text({ item, text }: OnItem<{ text: string }>) {
      if (get(item).type !== "text") throw new SceneError(`There are no words in ${named(item)}.`);
      return change(item, { text }, "Changed", `to “${text}”`);
    },
    recolor: ({ item, color }: OnItem<{ color: string }>) =>
      change(item, { color: toHex(color) }, "Made", color),
    move({ item, direction, pixels = STEP }: OnItem<{ direction: string; pixels?: number }>) {
      const { x, y } = get(item);
      const by = (low: string, high: string) =>
        pixels * (Number(direction === high) - Number(direction === low));
      const to = onCanvas({ x: x + by("left", "right"), y: y + by("up", "down") });
      return change(item, to, "Moved", direction);
    },
    move_to({ item, place, ...exact }: OnItem<Where>) {
      const { x, y } = { ...(place ? atPlace(get(item), place) : get(item)), ...exact };
      return change(item, { x, y }, "Moved", place ? `to the ${place}` : `to ${x}, ${y}`);
    },
    place_beside({ item, side, other }: OnItem<{ side: string; other: string }>) {
      if (item === other) throw new SceneError("An item cannot go beside itself.");
      const how = `${/left|right/.test(side) ? `${side} of` : side} ${named(other)}`;
      return change(item, beside(get(item), side, get(other)), "Put", how);
    },
    align: ({ item, edge, other }: OnItem<{ edge: string; other?: string }>) =>
      change(item, aligned(get(item), edge, other ? get(other) : undefined), "Aligned"),
    resize({
      item,
      change: how = "bigger",
      percent,
      ...to
    }: OnItem<Sides & { change?: string; percent?: number }>) {
      const now = get(item);
      const exact = to.width ?? to.height;
      const [across = 1, down = across] = percent
        ? [percent / 100]
        : exact
          ? []
          : (CHANGES[how] ?? []);
      const side = (size: number) =>
        (keepsShape(now) && exact) || round(clamp(size, 1, LIMITS.size));
      const { width = side(now.width * across), height = side(now.height * down) } = to;
      return change(
        item,
        { width, height },
        "Resized",
        `to ${Math.round(width)} × ${Math.round(height)}`,
      );
    },
    rotate: ({ item, degrees = 45 }: OnItem<{ degrees?: number }>) =>
      change(item, { rotation: get(item).rotation + degrees }, "Turned", `by ${degrees}°`),
    opacity: ({ item, percent = 50 }: OnItem<{ percent?: number }>) =>
      change(item, { opacity: percent / 100 }, "Made", `${percent}% opaque`),
    animate({ item, animation }: OnItem<{ animation: Animation | "spin" }>) {
      const changes = { animation: animation === "spin" ? "rotate" : animation } as const;
      if (animation === "none") return change(item, changes, "Stopped");
      return change(item, changes, "Animated", `(${animation})`);
    },
    style({ item, stroke, stroke_width, ...rest }: OnItem<Style & { stroke_width?: number }>) {
      const changes: edit.Changes = rest;
      if (stroke) changes.stroke = stroke === "none" ? undefined : toHex(stroke);
      if (stroke_width) changes.strokeWidth = stroke_width;
      return change(item, changes, "Restyled");
    },
    duplicate({ item }: OnItem) {
      const name = named(item);
      current().update((now) => edit.duplicateItem(now, item));
      return `Copied ${name}.`;
    },
    reorder({ item, to }: OnItem<{ to: string }>) {
      current().update((now) => edit.raiseItem(now, item, LAYERS[to] ?? 0));
      return `Moved ${named(item)} ${to.endsWith("ward") ? to : `to the ${to}`}.`;
    },
    delete({ item }: OnItem) {
      const name = named(item);
      current().update((now) => edit.removeItem(now, item));
      return `Deleted ${name}.`;
    },
    background({ color }: { color: string }) {
      current().update((now) => ({ ...now, background: toHex(color) }));
      return `Made the background ${color}.`;
    },
    backdrop({ pattern }: { pattern: Generator | "none" }) {
      current().update((now) => ({ ...now, generator: pattern === "none" ? null : pattern }));
      return pattern === "none" ? "Removed the backdrop." : `Set the backdrop to ${pattern}.`;
    },
    clear() {
      current().update((now) => ({ ...now, items: [], selected: null }));
      return "Cleared the canvas.";
    },
    undo: () => historyMessage(current().undo(), "undo"),
    redo: () => historyMessage(current().redo(), "redo"),
    read_scene: scene,
    async export({ format }: { format: Format }) {
      await exportAs(format, scene());
      return `Downloaded poster.${format}.`;
    },
  };
}
