/** The poster that a first visit opens on. */

import { checkScene } from "./scene/check";

const items = [
  { type: "circle", x: 400, y: 300, width: 430, height: 430, color: "#FFD447" },
  {
    type: "text",
    x: 400,
    y: 268,
    width: 330,
    height: 176,
    color: "#1B1F3B",
    text: "NIGHT MARKET",
    bold: true,
  },
  {
    type: "text",
    x: 400,
    y: 396,
    width: 250,
    height: 34,
    color: "#1B1F3B",
    text: "Fridays from six",
  },
  { type: "star", x: 130, y: 130, width: 120, height: 120, color: "#FFFFFF", rotation: 345 },
  {
    type: "heart",
    x: 664,
    y: 468,
    width: 130,
    height: 120,
    color: "#FF5C93",
    rotation: 12,
    animation: "pulse",
  },
];

export const STARTER = checkScene({
  background: "#2B2F8F",
  generator: "sunburst",
  items: items.map((item, at) => ({ id: `item_${at + 1}`, ...item })),
});
