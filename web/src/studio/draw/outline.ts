/** Each shape as SVG path data that fills its box, with the origin at the centre. */

import { clamp, round } from "../scene/geometry";
import { readPath } from "../scene/path";
import type { Item } from "../scene/types";

type Corner = [number, number];

const HEART =
  "M50 100C38 88 0 63 0 30C0 12 13 0 28 0C38 0 46 6 50 15C54 6 62 0 72 0C87 0 100 12 100 30C100 63 62 88 50 100Z";
const ARROW = "M0 34H60V0L100 50L60 100V66H0Z";
const ELLIPSE = "M0 50A50 50 0 1 1 100 50A50 50 0 1 1 0 50Z";
const SIDES = { triangle: 3, diamond: 4, pentagon: 5, hexagon: 6 };

export function outline(item: Item): string {
  const { type, width, height } = item;
  if (type === "rectangle") return rectangle(item);
  if (type !== "line") return scaleToBox(unitOutline(item), item);
  const reach = round(Math.max(0, Math.max(width, height) - lineWidth(item)) / 2);
  return width >= height ? `M${-reach} 0H${reach}` : `M0 ${-reach}V${reach}`;
}

/** Whether the shape is a line in its own colour, with nothing filled. */
export const isLine = ({ type, hollow, path = "" }: Item): boolean =>
  type === "line" || (type !== "text" && !!hollow) || (type === "path" && !/z/i.test(path));

export const lineWidth = ({ type, width, height, strokeWidth }: Item): number =>
  strokeWidth ?? (type === "line" ? clamp(Math.min(width, height), 1, 40) : 6);

/** From 0 to 100 across and down. */
function unitOutline({ type, points, sides = 8, path = "" }: Item): string {
  switch (type) {
    case "triangle":
    case "diamond":
    case "pentagon":
    case "hexagon":
      return join(ring(SIDES[type]));
    case "polygon":
      return join(points ?? ring(sides));
    case "star":
      return join(ring(10, 0.45));
    case "heart":
      return HEART;
    case "arrow":
      return ARROW;
    case "path":
      return path;
    default:
      return ELLIPSE;
  }
}

const join = (corners: Corner[]) => `M${corners.join("L")}Z`;

/** Corners evenly around a circle from its top, every second one drawn in to `inner`. */
function ring(count: number, inner = 1): Corner[] {
  const corners = Array.from({ length: count }, (_, at): Corner => {
    const [angle, radius] = [(2 * Math.PI * at) / count, at % 2 ? inner : 1];
    return [radius * Math.sin(angle), -radius * Math.cos(angle)];
  });
  const stretch = (axis: 0 | 1, corner: Corner) => {
    const values = corners.map((other) => other[axis]);
    const [low, high] = [Math.min(...values), Math.max(...values)];
    return round((100 * (corner[axis] - low)) / (high - low));
  };
  return corners.map((corner) => [stretch(0, corner), stretch(1, corner)]);
}

function rectangle({ width, height, radius = 0 }: Item): string {
  const r = Math.min(radius, width / 2, height / 2);
  const [x, y] = [width / 2, height / 2];
  const corner = (dx: number, dy: number) => (r ? `a${r} ${r} 0 0 1 ${dx * r} ${dy * r}` : "");
  const top = `M${r - x} ${-y}H${x - r}${corner(1, 1)}V${y - r}${corner(-1, 1)}`;
  return `${top}H${r - x}${corner(-1, -1)}V${r - y}${corner(1, -1)}Z`;
}

/** What each of a command's numbers is: a position (x, y), a length (w, h), or neither. */
const MEANINGS: Record<string, string> = { h: "x", v: "y", a: "wh---xy" };

/** The numbers are scaled, since a transform would also stretch the outline's thickness. */
function scaleToBox(data: string, { width, height }: Item): string {
  const segments = (readPath(data) ?? []).map(({ command, numbers }, index) => {
    const meanings = MEANINGS[command.toLowerCase()] ?? "xy";
    const scaled = numbers.map((value, at) => {
      const meaning = meanings[at % meanings.length] ?? "-";
      if (meaning === "-") return value;
      // A path's first point is absolute, whatever its command's case.
      const absolute = command < "a" || (index === 0 && at < 2);
      const centred = absolute && "xy".includes(meaning) ? value - 50 : value;
      return round((centred * ("xw".includes(meaning) ? width : height)) / 100);
    });
    return command + scaled.join(" ");
  });
  return segments.join("");
}
