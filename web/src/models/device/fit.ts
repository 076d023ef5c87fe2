/** Which build of a model suits this device, if any does. */

import type { Writer } from "../../shared/api";
import { isStored } from "../cache/store";
import { sizeOf } from "../size";
import { checkGpu, type GpuCheck } from "./gpu";

type ResourceHints = { connection?: { saveData?: boolean }; deviceMemory?: number };

const SAVING_DATA_BYTES = 200e6;
/** A model needs about twice its size, and a tab gets about a quarter of the device's memory. */
const BYTES_PER_GIGABYTE = 125e6;
/** Browsers cap `deviceMemory` at this, so a device that reports it may have any amount. */
const AMPLE_GIGABYTES = 8;

export async function isTooLarge(writer: Writer): Promise<boolean> {
  const { connection, deviceMemory = AMPLE_GIGABYTES } = navigator as ResourceHints;
  const size = sizeOf(writer);
  if (deviceMemory < AMPLE_GIGABYTES && size > deviceMemory * BYTES_PER_GIGABYTE) return true;
  return (
    Boolean(connection?.saveData) && size > SAVING_DATA_BYTES && !(await isStored(writer.files))
  );
}

/** The model's 32-bit build takes its place on a GPU without 16-bit floats. */
export async function buildForGpu(writer: Writer): Promise<{ writer: Writer; gpu: GpuCheck }> {
  const gpu = await checkGpu(writer.gpu);
  if (!gpu.ok && gpu.reason === "features" && writer.without_f16)
    return buildForGpu(writer.without_f16);
  if (gpu.ok && (await isTooLarge(writer))) return { writer, gpu: { ok: false, reason: "size" } };
  return { writer, gpu };
}
