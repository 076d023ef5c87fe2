/** What a drag does to an item. Points are in the canvas's own units. */

import type { Changes } from "./scene/edit";
import { clamp, rotate, round, wrapAngle } from "./scene/geometry";
import { CANVAS, type Item, LIMITS, type Point } from "./scene/types";

const SNAP = 6;
const SMALLEST = 4;

const snapped = (value: number, targets: number[], within: number) =>
  targets.find((target) => Math.abs(target - value) <= within) ?? Math.round(value);

/** The centre is drawn to the middle of the canvas and to the centres of `others`. */
export function dragged(item: Item, from: Point, to: Point, others: Point[]): Point {
  const along = (axis: "x" | "y", size: number) => {
    const targets = [size / 2, ...others.map((other) => other[axis])];
    return clamp(snapped(item[axis] + to[axis] - from[axis], targets, SNAP), 0, size);
  };
  return { x: along("x", CANVAS.width), y: along("y", CANVAS.height) };
}

/** `handle` is -1, 0 or 1 on each axis. The opposite side stays where it is. */
export function stretched(
  item: Item,
  handle: Point,
  from: Point,
  to: Point,
  free: boolean,
): Changes {
  const pull = rotate({ x: to.x - from.x, y: to.y - from.y }, -item.rotation);
  let [width, height] = [item.width + pull.x * handle.x, item.height + pull.y * handle.y];
  if (handle.x && handle.y && !free) {
    const scale = (width + height) / (item.width + item.height || 1);
    [width, height] = [item.width * scale, item.height * scale];
  }
  const bounded = (size: number) => Math.round(clamp(size, SMALLEST, LIMITS.size));
  [width, height] = [bounded(width), bounded(height)];
  const growth = { x: (width - item.width) * handle.x, y: (height - item.height) * handle.y };
  const shift = rotate(growth, item.rotation);
  return { width, height, x: round(item.x + shift.x / 2), y: round(item.y + shift.y / 2) };
}

export function rotated(item: Item, to: Point): Changes {
  const angle = (Math.atan2(to.y - item.y, to.x - item.x) * 180) / Math.PI + 90;
  return { rotation: wrapAngle(snapped(angle, [Math.round(angle / 45) * 45], 3)) };
}
