/** Works out positions for the tools: named places, rows and free space. */

import { bounds, clamp, round } from "../scene/geometry";
import { type Box, CANVAS, type Point } from "../scene/types";

const MARGIN = 32;
const GAP = 20;
const CENTER = { x: CANVAS.width / 2, y: CANVAS.height / 2 };

export const onCanvas = ({ x, y }: Point): Point => ({
  x: round(clamp(x, 0, CANVAS.width)),
  y: round(clamp(y, 0, CANVAS.height)),
});

/** A place that names one side leaves the other coordinate as it is. */
export function atPlace(box: Box, place: string): Point {
  if (place === "center") return CENTER;
  const { width, height } = bounds(box);
  const along = (at: number, size: number, room: number, low: string, high: string) => {
    const inset = Math.min(MARGIN + size / 2, room / 2);
    return place.includes(low) ? inset : place.includes(high) ? room - inset : at;
  };
  return {
    x: along(box.x, width, CANVAS.width, "left", "right"),
    y: along(box.y, height, CANVAS.height, "top", "bottom"),
  };
}

export function beside(box: Box, side: string, other: Box): Point {
  const [own, its] = [bounds(box), bounds(other)];
  const [across, down] = [(own.width + its.width) / 2 + GAP, (own.height + its.height) / 2 + GAP];
  const step = (low: string, high: string) => Number(side === high) - Number(side === low);
  return onCanvas({
    x: other.x + across * step("left", "right"),
    y: other.y + down * step("above", "below"),
  });
}

export function aligned(box: Box, edge: string, other?: Box): Point {
  const own = bounds(box);
  const its = bounds(other ?? { ...CENTER, ...CANVAS, rotation: 0 });
  const xs: Record<string, number> = {
    left: its.left + own.width / 2,
    center: its.left + its.width / 2,
    right: its.right - own.width / 2,
  };
  const ys: Record<string, number> = {
    top: its.top + own.height / 2,
    middle: its.top + its.height / 2,
    bottom: its.bottom - own.height / 2,
  };
  return { x: round(xs[edge] ?? box.x), y: round(ys[edge] ?? box.y) };
}

/** The spot nearest the centre where a box covers least of the others. */
export function freeSpot(box: Box, others: Box[]): Point {
  const taken = others.map(bounds);
  let best = { spot: CENTER, cost: Infinity };
  for (let y = 0; y <= CANVAS.height; y += 20) {
    for (let x = 0; x <= CANVAS.width; x += 20) {
      const { left, top, right, bottom } = bounds({ ...box, x, y });
      if (Math.min(left, top, CANVAS.width - right, CANVAS.height - bottom) < GAP) continue;
      let cost = Math.hypot(x - CENTER.x, y - CENTER.y);
      for (const other of taken) {
        const across = Math.min(right, other.right) - Math.max(left, other.left) + GAP;
        const down = Math.min(bottom, other.bottom) - Math.max(top, other.top) + GAP;
        cost += Math.max(0, across) * Math.max(0, down);
      }
      if (cost < best.cost) best = { spot: { x, y }, cost };
    }
  }
  return best.spot;
}

/** Several boxes in rows or a column, shrunk to fit: their size, and their offsets from the middle. */
export function arrange(box: Box, count: number, upright: boolean) {
  const columns = upright ? Math.ceil(count / 6) : Math.ceil(count / Math.ceil(count / 7));
  const rows = Math.ceil(count / columns);
  const room = (all: number, size: number, n: number) =>
    (all - 2 * MARGIN - GAP * (n - 1)) / (size * n);
  const scale = Math.min(
    1,
    room(CANVAS.width, box.width, columns),
    room(CANVAS.height, box.height, rows),
  );
  const shrink = (size: number) => (count > 1 ? round(size * scale) : size);
  const each = { width: shrink(box.width), height: shrink(box.height) };
  const [across, down] = [each.width + GAP, each.height + GAP];
  const offsets = Array.from({ length: count }, (_, at) => ({
    x: ((at % columns) - (columns - 1) / 2) * across,
    y: (Math.floor(at / columns) - (rows - 1) / 2) * down,
  }));
  const whole = { ...box, width: columns * across - GAP, height: rows * down - GAP };
  return { each, offsets, whole };
}
