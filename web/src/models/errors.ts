/** The ways in which a model can fail. */

import { errorMessage } from "../shared/errors";

export type EngineFault = "download" | "corrupt" | "storage" | "mismatch" | "gpu-lost" | "crashed";

/** A failure that leaves no usable engine. */
export class EngineError extends Error {
  constructor(
    readonly fault: EngineFault,
    message: string,
  ) {
    super(message);
  }
}

/** The model may be sound, but this engine cannot run it here. Another engine might. */
export class UnsupportedError extends Error {}

/** Code that loads on demand can fail to arrive, like the model itself. */
export function importOrFail<T>(module: Promise<T>): Promise<T> {
  return module.catch((error) => {
    throw new EngineError("download", `Could not load the engine: ${errorMessage(error)}`);
  });
}
