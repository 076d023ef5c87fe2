import type { Writer } from "../api";
import { type Engine, EngineError } from "./engine";
import type { Device } from "./load";

export async function start(
  writer: Writer,
  _blobs: Blob[],
  _device: Device,
  _signal: AbortSignal,
): Promise<Engine> {
  throw new EngineError("crashed", `${writer.engine} cannot start yet`);
}
