/** The roles that a site's chat models have in its configuration, and where each one runs. */

import type { AnswerRole } from "../shared/api";
import type { Device } from "./engines/engine";

/** `browser` is the browser's built-in model. */
export type Place = "browser" | Device | "cloud";

/** In order of preference. */
export const PLACE_OF_ROLE: Record<AnswerRole, Place> = {
  browser_writer: "browser",
  writer: "gpu",
  mobile_writer: "gpu",
  cpu_writer: "cpu",
  cloud: "cloud",
};

export const ROLES = Object.keys(PLACE_OF_ROLE) as AnswerRole[];
export const PLACES = [...new Set(Object.values(PLACE_OF_ROLE))];

/** The browser picks the device for its built-in model, which counts here as the GPU. */
export const deviceOf = (place: Place): Device => (place === "cpu" ? "cpu" : "gpu");
