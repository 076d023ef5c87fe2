import type { Engine } from "../models/engines/engine";
import type { Model } from "./types";

/** An engine as Actions uses one. */
export const asModel = (engine: Engine): Model => ({
  tier: engine.tier,
  follows: engine.writer.follows ?? undefined,
  tunedFor: engine.writer.tuned_for ?? undefined,
  generate: (prompt, signal) => engine.generate(prompt, signal),
  close: () => engine.close(),
});
