/** Rounding, rotation and bounding boxes. */

import type { Box, Point } from "./types";

export interface Bounds {
  left: number;
  top: number;
  right: number;
  bottom: number;
  width: number;
  height: number;
}

export const clamp = (value: number, low: number, high: number): number =>
  Math.min(high, Math.max(low, value));

/** To two decimal places, which is finer than any screen shows. */
export const round = (value: number): number => Math.round(value * 100) / 100 + 0;

/** Any angle as 0 to under 360. */
export const wrapAngle = (degrees: number): number =>
  degrees >= 0 && degrees < 360 ? degrees : ((degrees % 360) + 360) % 360;

/** Turns a point clockwise about the origin. */
export function rotate({ x, y }: Point, degrees: number): Point {
  const angle = (degrees * Math.PI) / 180;
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  return { x: x * cos - y * sin, y: x * sin + y * cos };
}

/** The upright rectangle around a box as it is rotated. */
export function bounds(box: Box): Bounds {
  const across = rotate({ x: box.width, y: 0 }, box.rotation);
  const down = rotate({ x: 0, y: box.height }, box.rotation);
  const width = round(Math.abs(across.x) + Math.abs(down.x));
  const height = round(Math.abs(across.y) + Math.abs(down.y));
  const [left, top] = [box.x - width / 2, box.y - height / 2];
  return { left, top, right: left + width, bottom: top + height, width, height };
}
