/** What is drawn over the selected item. `unit` is the canvas units in a screen pixel. */

import { useLayoutEffect, useRef } from "preact/hooks";
import { fontAt, LINE_HEIGHT, layoutText } from "../draw/text-layout";
import { type Item, LIMITS, type Point } from "../scene/types";

export const HANDLES: Record<string, Point> = {
  n: { x: 0, y: -1 },
  e: { x: 1, y: 0 },
  s: { x: 0, y: 1 },
  w: { x: -1, y: 0 },
  nw: { x: -1, y: -1 },
  ne: { x: 1, y: -1 },
  se: { x: 1, y: 1 },
  sw: { x: -1, y: 1 },
};
/** In screen pixels. On a side shorter than this, a handle would cover the item. */
const ROOM = 44;

interface Props {
  item: Item;
  unit: number;
}

const placed = ({ x, y, width, height, rotation }: Item, unit: number) => ({
  left: `${(x - width / 2) / unit}px`,
  top: `${(y - height / 2) / unit}px`,
  width: `${width / unit}px`,
  height: `${height / unit}px`,
  rotate: `${rotation}deg`,
});

export function Selection({ item, unit }: Props) {
  const [wide, tall] = [item.width / unit > ROOM, item.height / unit > ROOM];
  const fits = (name: string, { x, y }: Point) =>
    x && y ? name === "se" || (wide && tall) : x ? wide && (tall || x < 0) : wide && tall;
  return (
    <div class="selection" style={placed(item, unit)}>
      {Object.entries(HANDLES)
        .filter(([name, side]) => fits(name, side))
        .map(([name, { x, y }]) => (
          <i
            key={name}
            data-handle={name}
            style={{ left: `${50 + x * 50}%`, top: `${50 + y * 50}%`, cursor: `${name}-resize` }}
          />
        ))}
      <i data-handle="turn" />
    </div>
  );
}

export function TextEditor(
  props: Props & { onInput(text: string): void; onDone(byKey: boolean): void },
) {
  const { item, unit } = props;
  const field = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => {
    field.current?.focus();
    field.current?.select();
  }, []);
  const { size, lines } = layoutText(item);
  const style = {
    ...placed(item, unit),
    // A shade smaller, so that rounding does not wrap a line that just fits.
    font: fontAt(item, (size / unit) * 0.99),
    color: item.color,
    textAlign: item.align ?? "center",
    paddingTop: `${Math.max(0, item.height - lines.length * size * LINE_HEIGHT) / 2 / unit}px`,
  };
  function key(event: KeyboardEvent) {
    const ends = event.key === "Escape" || (event.key === "Enter" && !event.shiftKey);
    if (!ends || event.isComposing) return;
    event.preventDefault();
    props.onDone(true);
  }
  return (
    <textarea
      ref={field}
      aria-label="Text on the canvas"
      dir="auto"
      style={style}
      maxLength={LIMITS.text}
      value={item.text}
      onInput={(event) => props.onInput(event.currentTarget.value)}
      onKeyDown={key}
      onBlur={() => props.onDone(false)}
    />
  );
}
