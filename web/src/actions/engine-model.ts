/** Adapts an engine to the public `Model` interface. */

import type { Engine } from "../models/engines/engine";
import type { Model } from "./types";

export const asModel = (engine: Engine): Model => ({
  tier: engine.tier,
  follows: engine.writer.follows ?? undefined,
  tunedFor: engine.writer.tuned_for ?? undefined,
  generate: (prompt, signal) => engine.generate(prompt, signal),
  close: () => engine.close(),
});
