/** Colours by name, and names for colours. */

import { channels } from "../scene/color";

export const NAMED_COLORS: Record<string, string> = {
  red: "#E53935",
  "dark red": "#8E1616",
  orange: "#FB8C00",
  yellow: "#FFDD33",
  gold: "#F2C200",
  green: "#2EA44F",
  "light green": "#9BE28C",
  "dark green": "#14532D",
  lime: "#8FE012",
  teal: "#0D9494",
  turquoise: "#2FD9CB",
  cyan: "#1FD0EB",
  blue: "#2F6FED",
  "light blue": "#A5CFF7",
  "sky blue": "#6BBDF7",
  "dark blue": "#173A94",
  navy: "#14215C",
  purple: "#8E3FD1",
  violet: "#9D5CF0",
  lavender: "#CDB4F2",
  magenta: "#E020B5",
  pink: "#F77FB4",
  "light pink": "#FBC4DA",
  "hot pink": "#FF3D9A",
  brown: "#8A5326",
  beige: "#EBDBBB",
  cream: "#FFF6DE",
  black: "#111111",
  gray: "#8C8C8C",
  grey: "#8C8C8C",
  "light gray": "#D4D4D4",
  "dark gray": "#474747",
  silver: "#C0C0C0",
  white: "#FFFFFF",
};

/** Each name holds up to that hue. */
const HUES: [number, string][] = [
  [15, "red"],
  [45, "orange"],
  [70, "yellow"],
  [165, "green"],
  [195, "cyan"],
  [255, "blue"],
  [310, "purple"],
  [345, "pink"],
  [360, "red"],
];

/** The everyday word for a #RRGGBB colour. */
export function colorName(color: string): string {
  const [r = 0, g = 0, b = 0] = channels(color).map((channel) => channel / 255);
  const value = Math.max(r, g, b);
  const range = value - Math.min(r, g, b);
  if (value < 0.18) return "black";
  if (range / value < 0.12) return value > 0.9 ? "white" : "gray";
  const sixths =
    value === r ? (g - b) / range : value === g ? 2 + (b - r) / range : 4 + (r - g) / range;
  const hue = (sixths * 60 + 360) % 360;
  const name = HUES.find(([end]) => hue < end)?.[1] ?? "red";
  if (name === "red" && range / value < 0.45) return "pink";
  return name === "orange" && value < 0.7 ? "brown" : name;
}
