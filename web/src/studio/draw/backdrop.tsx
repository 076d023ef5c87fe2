/** The backdrop generators. Each takes its tones from the background, so any pairing works. */

import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import { contrast, INK, mix, PAPER, readableOn } from "../scene/color";
import { rotate, round } from "../scene/geometry";
import { CANVAS, type Generator, type Scene } from "../scene/types";

const { width: W, height: H } = CANVAS;
const FESTIVE = ["#FF5D73", "#FFB030", "#FFE14D", "#2EC4A6", "#3DA5F4", "#9B6BF2"];

interface PainterOptions {
  background: string;
  /** A colour that is visible on the background but does not compete with the items. */
  tone: string;
  /** A repeatable random number in a range. */
  random(low: number, high: number): number;
}

const times = <T,>(count: number, make: (index: number) => T): T[] =>
  Array.from({ length: count }, (_, index) => make(index));
const festive = (index: number) => FESTIVE[index % FESTIVE.length] ?? PAPER;

const PAINTERS: Record<Generator, (options: PainterOptions) => ComponentChildren> = {
  sunburst({ background, random }) {
    const rays = 2 * Math.round(random(6, 12));
    const edge = (at: number) => {
      const { x, y } = rotate({ x: 0, y: -W }, ((at - 0.25) * 360) / rays);
      return `${round(W / 2 + x)} ${round(H / 2 + y)}`;
    };
    const wedges = times(rays, (ray) => `M${W / 2} ${H / 2}L${edge(ray)}L${edge(ray + 0.5)}Z`);
    const pale = contrast(background, PAPER) < 1.3;
    const light = readableOn(background) === PAPER ? 0.1 : 0.28;
    const fill = pale ? mix(background, "#FFB030", 0.3) : mix(background, PAPER, light);
    return <path d={wedges.join("")} fill={fill} />;
  },

  grid({ tone, random }) {
    const step = [20, 25, 40, 50][Math.floor(random(0, 3.99))] ?? 40;
    const lines = (gap: number) =>
      times(W / gap - 1, (at) => `M${(at + 1) * gap} 0V${H}M0 ${(at + 1) * gap}H${W}`).join("");
    return (
      <g fill="none" stroke={tone}>
        <path d={lines(step)} opacity={0.22} />
        <path d={lines(200)} opacity={0.3} stroke-width={1.5} />
      </g>
    );
  },

  waves: ({ tone, random }) =>
    times(5, (layer) => {
      const [half, rise] = [random(150, 260), random(26, 52)];
      const start = `M${-random(0, 2 * half)} ${300 + layer * 62}q${half / 2} ${-rise} ${half} 0`;
      const d = `${start}${`t${half} 0`.repeat(8)}V${H}H${-W}Z`;
      return <path key={layer} d={d} fill={tone} opacity={0.14} />;
    }),

  starfield: ({ background, random }) => (
    <g fill={readableOn(background)}>
      {times(170, (star) => {
        const [x, y, opacity] = [random(0, W), random(0, H), random(0.3, 1)];
        if (star >= 9)
          return <circle key={star} cx={x} cy={y} r={random(0.5, 1.7)} opacity={opacity} />;
        const place = `translate(${x} ${y}) scale(${random(4, 9)})`;
        return <path key={star} d="M0-1Q0 0 1 0Q0 0 0 1Q0 0-1 0Q0 0 0-1Z" transform={place} />;
      })}
    </g>
  ),

  bokeh: ({ tone, random }) =>
    times(38, (light) => {
      const [cx, cy, r] = [random(0, W), random(0, H), random(14, 84)];
      const fill = mix(festive(light), tone, 0.45);
      return (
        <g key={light} fill={fill} opacity={random(0.06, 0.17)}>
          <circle cx={cx} cy={cy} r={r} />
          <circle cx={cx} cy={cy} r={round(r * 1.12)} opacity={0.4} />
        </g>
      );
    }),

  confetti: ({ random }) =>
    times(110, (piece) => {
      const place = `translate(${random(0, W)} ${random(0, H)}) rotate(${random(0, 360)})`;
      const [width, height] = [random(8, 20), random(5, 8)];
      const shape = piece % 5 ? { width, height, rx: 1.5 } : { width: 9, height: 9, rx: 5 };
      return <rect key={piece} {...shape} transform={place} fill={festive(piece)} opacity={0.9} />;
    }),
};

/** A linear congruential generator: the same seed always draws the same backdrop. */
function seededRandom(seed: number): PainterOptions["random"] {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  return (low, high) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return round(low + ((high - low) * state) / 2 ** 32);
  };
}

export function Backdrop(scene: Pick<Scene, "background" | "generator" | "seed">) {
  const { background, generator, seed = 0 } = scene;
  return useMemo(() => {
    const tone = readableOn(background) === INK ? mix(background, "#1463C8", 0.8) : "#DCE8FF";
    return (
      <g>
        <rect width={W} height={H} fill={background} />
        {generator && PAINTERS[generator]({ background, tone, random: seededRandom(seed) })}
      </g>
    );
  }, [background, generator, seed]);
}
