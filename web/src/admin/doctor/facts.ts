/** Lists this device's GPU, memory and storage for the doctor page. */

import { checkGpu } from "../../models/device/gpu";
import { isHandheld } from "../../models/device/handheld";
import type { Obstacle } from "../../models/offers";
import { megabytes } from "../format";

export type DeviceFact = [name: string, value: string];

export const OBSTACLES: Record<Obstacle, string> = {
  "not-built-in": "this browser does not have it",
  insecure: "the page is not on https",
  "no-webgpu": "this browser has no WebGPU",
  "no-adapter": "this browser finds no GPU",
  software: "the GPU is only a software renderer",
  features: "the GPU or the browser lacks a feature that it needs",
  limits: "the GPU’s buffers are too small",
  size: "it is too large for this device, or data saver is on",
};
const yes = (value: unknown) => (value ? "yes" : "no");

export async function deviceFacts(): Promise<DeviceFact[]> {
  const usable = await checkGpu({ features: [], buffer_size: 0 });
  const adapter = await navigator.gpu?.requestAdapter();
  const { vendor, architecture, description } = adapter?.info ?? {};
  const name = [vendor, architecture, description].filter(Boolean).join(" ") || "none";
  const { quota, usage } = (await navigator.storage?.estimate().catch(() => undefined)) ?? {};
  const { deviceMemory } = navigator as { deviceMemory?: number };
  const builtIn = ["LanguageModel", "LanguageDetector", "Translator"].filter(
    (api) => api in globalThis,
  );
  const limits: DeviceFact[] = [
    ["16-bit floats", yes(adapter?.features.has("shader-f16"))],
    ["Largest buffer", megabytes(adapter?.limits.maxBufferSize)],
    ["Largest binding", megabytes(adapter?.limits.maxStorageBufferBindingSize)],
  ];
  return [
    [
      "Device",
      `${isHandheld(navigator) ? "phone or tablet" : "desktop"}, ${navigator.hardwareConcurrency} cores`,
    ],
    ["Memory", deviceMemory ? `about ${deviceMemory} GB` : "not reported"],
    ["Adapter", usable.ok ? name : `${name}: ${OBSTACLES[usable.reason]}`],
    ...(adapter ? limits : []),
    ["Storage", quota ? `${megabytes(usage)} used of ${megabytes(quota)}` : "blocked"],
    ["Threads", yes(crossOriginIsolated)],
    ["Built-in AI", builtIn.join(", ") || "none"],
  ];
}
