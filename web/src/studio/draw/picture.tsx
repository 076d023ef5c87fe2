/** A scene as SVG, for the editor and for export alike. */

import { useMemo } from "preact/hooks";
import { round } from "../scene/geometry";
import type { Item, Scene } from "../scene/types";
import { Backdrop } from "./backdrop";
import { Keystroke, Motion } from "./motion";
import { isLine, lineWidth, outline } from "./outline";
import { FAMILIES, LINE_HEIGHT, layoutText } from "./text-layout";

const ANCHORS = { left: ["start", -1], center: ["middle", 0], right: ["end", 1] } as const;
/** How far a line's baseline lies below its middle, at a size of 1. */
const BASELINE = 0.35;
const LETTERS = new Intl.Segmenter();

interface Props {
  scene: Scene;
  animated: boolean;
  /** Adds what the editor needs to pick an item, which an export can do without. */
  editable?: boolean;
}

export function Picture({ scene, ...how }: Props) {
  return (
    <>
      <Backdrop {...scene} />
      {scene.items.map((item) => (
        <Placed key={item.id} item={item} {...how} />
      ))}
    </>
  );
}

function Placed({ item, animated, editable }: { item: Item } & Omit<Props, "scene">) {
  return useMemo(() => {
    const { x, y, rotation, opacity, id } = item;
    const figure = (
      <g transform={`rotate(${rotation})`}>
        {editable && <Target item={item} />}
        <Figure item={item} typing={animated && item.animation === "typewriter"} />
      </g>
    );
    return (
      <g transform={`translate(${x} ${y})`} opacity={opacity} data-item={editable ? id : undefined}>
        {animated ? <Motion item={item}>{figure}</Motion> : figure}
      </g>
    );
  }, [item, animated, editable]);
}

/** An unseen margin around thin lines and between letters, so that they are easy to pick. */
function Target({ item }: { item: Item }) {
  const d = outline(item.type === "text" ? { ...item, type: "rectangle" } : item);
  if (isLine(item)) return <path class="target line" d={d} />;
  return item.type === "text" ? <path class="target" d={d} /> : null;
}

/** An item at rest, around the origin. */
export function Figure({ item, typing = false }: { item: Item; typing?: boolean }) {
  const { color, stroke, strokeWidth = 4 } = item;
  const paint = isLine(item)
    ? { fill: "none", stroke: color, "stroke-width": lineWidth(item) }
    : { fill: color, stroke, "stroke-width": stroke && strokeWidth };
  return (
    <g {...paint} stroke-linejoin="round" stroke-linecap="round">
      {item.type === "text" ? <Words item={item} typing={typing} /> : <path d={outline(item)} />}
    </g>
  );
}

function Words({ item, typing }: { item: Item; typing: boolean }) {
  const { size, lines } = layoutText(item);
  const [anchor, side] = ANCHORS[item.align ?? "center"];
  const total = lines.join("").length;
  const typed = (line: string, row: number) => {
    const before = lines.slice(0, row).join("").length;
    return Array.from(LETTERS.segment(line), ({ segment, index }) => (
      <tspan key={index}>
        <Keystroke share={(before + index + 1) / total} />
        {segment}
      </tspan>
    ));
  };
  return (
    <g
      font-family={FAMILIES[item.font ?? "sans"]}
      font-size={round(size)}
      font-weight={item.bold ? 800 : 500}
      font-style={item.italic ? "italic" : undefined}
      text-anchor={anchor}
      text-rendering="geometricPrecision"
      paint-order="stroke"
    >
      {lines.map((line, row) => (
        <text
          key={row}
          x={(side * item.width) / 2}
          y={round(((row - (lines.length - 1) / 2) * LINE_HEIGHT + BASELINE) * size)}
          style={{ whiteSpace: "pre", unicodeBidi: "plaintext" }}
        >
          {typing ? typed(line, row) : line}
        </text>
      ))}
    </g>
  );
}
