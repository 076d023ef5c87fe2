/** Telling phones and tablets from desktops. */

import { expect, test } from "vitest";
import { isHandheld } from "./handheld";

const MAC = "Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) Version/18.0 Safari/605.1.15";

test.each([
  ["a Mac", MAC, 0, false],
  ["an iPad", MAC, 5, true],
  ["an iPhone", "Mozilla/5.0 (iPhone; CPU iPhone OS 18_0 like Mac OS X) Mobile/15E148", 5, true],
  ["an Android tablet", "Mozilla/5.0 (Linux; Android 10; K) Chrome/140 Safari/537.36", 5, true],
  ["a laptop with a touch screen", "Mozilla/5.0 (Windows NT 10.0; Win64) Chrome/140", 10, false],
])("%s", (_, userAgent, maxTouchPoints, handheld) => {
  expect(isHandheld({ userAgent, maxTouchPoints })).toBe(handheld);
});
