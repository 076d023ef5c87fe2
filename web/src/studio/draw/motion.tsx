/** Animations, in SMIL so that the editor and an exported SVG play the same markup. */

import type { ComponentChildren } from "preact";
import type { Animation, Item } from "../scene/types";

const EASE = "0.42 0 0.58 1";

interface Keyframes {
  /** The kind of transform, or none for opacity. */
  type?: string;
  values: string[];
  seconds: number;
  splines?: string[];
}

const KEYFRAMES: Partial<Record<Animation, Keyframes>> = {
  pulse: { type: "scale", values: ["1", "1.12", "1"], seconds: 1.6 },
  rotate: { type: "rotate", values: ["0", "360"], seconds: 8, splines: ["0 0 1 1"] },
  bounce: {
    type: "translate",
    values: ["0 0", "0 -36", "0 0"],
    seconds: 1,
    splines: ["0.2 0.6 0.5 1", "0.5 0 0.8 0.4"],
  },
  fade: { values: ["1", "0.15", "1"], seconds: 2.6 },
  wobble: { type: "rotate", values: ["-7", "7", "-7"], seconds: 1.8 },
  slide: { type: "translate", values: ["-40 0", "40 0", "-40 0"], seconds: 4 },
};

const TYPING = { dur: "5s", calcMode: "discrete", repeatCount: "indefinite" };
/** The share of the loop that is spent typing; the rest shows the result. */
const TYPING_SHARE = 0.55;

export function Motion({ item, children }: { item: Item; children: ComponentChildren }) {
  if (item.animation === "typewriter" && item.type !== "text") {
    return <Wipe item={item}>{children}</Wipe>;
  }
  const keyframes = KEYFRAMES[item.animation];
  if (!keyframes) return <>{children}</>;
  const { type, values, seconds, splines = values.slice(1).map(() => EASE) } = keyframes;
  const timing = {
    values: values.join(";"),
    dur: `${seconds}s`,
    calcMode: "spline",
    keySplines: splines.join(";"),
    repeatCount: "indefinite",
  };
  return (
    <g key={item.animation}>
      {type ? (
        <animateTransform attributeName="transform" type={type} {...timing} />
      ) : (
        <animate attributeName="opacity" {...timing} />
      )}
      {children}
    </g>
  );
}

/** Shows its parent from the moment that this share of the text has been typed. */
export function Keystroke({ share }: { share: number }) {
  const keyTimes = `0;${(share * TYPING_SHARE).toFixed(4)}`;
  return (
    <animate attributeName="visibility" values="hidden;visible" keyTimes={keyTimes} {...TYPING} />
  );
}

/** A shape has no letters to type, so it is uncovered from the left in steps. */
function Wipe({ item, children }: { item: Item; children: ComponentChildren }) {
  const id = `wipe-${Array.from(item.id, (sign) => sign.codePointAt(0)?.toString(36)).join("-")}`;
  const reach = Math.hypot(item.width, item.height) / 2 + (item.strokeWidth ?? 6);
  const shares = Array.from({ length: 13 }, (_, step) => step / 12);
  return (
    <g clip-path={`url(#${id})`}>
      <clipPath id={id}>
        <rect x={-reach} y={-reach} width={2 * reach} height={2 * reach}>
          <animate
            attributeName="width"
            values={shares.map((share) => Math.ceil(2 * reach * share)).join(";")}
            keyTimes={shares.map((share) => (share * TYPING_SHARE).toFixed(4)).join(";")}
            {...TYPING}
          />
        </rect>
      </clipPath>
      {children}
    </g>
  );
}
