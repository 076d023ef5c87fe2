/** Whether this browser has a physical GPU that can run a given model. */

import type { GpuNeeds } from "../../shared/api";

export type GpuObstacle =
  "insecure" | "no-webgpu" | "no-adapter" | "software" | "features" | "limits" | "size";

export type GpuCheck = { ok: true; adapter: string } | { ok: false; reason: GpuObstacle };

type Limit = Exclude<keyof GPUSupportedLimits, "__brand">;

/** Some software renderers do not declare themselves as fallbacks. */
const SOFTWARE = /swiftshader|llvmpipe|lavapipe|basic render|\bwarp\b|software/i;

/** Just after the browser starts, its GPU process may not have an adapter yet. */
const RETRY_DELAYS_MS = [300, 1200];

export async function checkGpu(
  needs: Omit<GpuNeeds, "limits"> & Partial<GpuNeeds>,
): Promise<GpuCheck> {
  if (!isSecureContext) return { ok: false, reason: "insecure" };
  if (!navigator.gpu) return { ok: false, reason: "no-webgpu" };
  const adapter = await findAdapter();
  if (!adapter) return { ok: false, reason: "no-adapter" };

  const { info, features, limits } = adapter;
  const name = [info.vendor, info.architecture, info.description].filter(Boolean).join(" ");
  if (info.isFallbackAdapter || SOFTWARE.test(name)) return { ok: false, reason: "software" };
  // Without JSPI, Firefox runs the engines that need f16, which are wasm, too slowly to be of use.
  const slow =
    needs.features.includes("shader-f16") &&
    !("Suspending" in WebAssembly) &&
    navigator.userAgent.includes("Firefox");
  if (slow || !needs.features.every((feature) => features.has(feature))) {
    return { ok: false, reason: "features" };
  }
  const { buffer_size: size } = needs;
  const wanted = { maxBufferSize: size, maxStorageBufferBindingSize: size, ...needs.limits };
  if (Object.entries(wanted).some(([name, least]) => Number(limits[name as Limit]) < least)) {
    return { ok: false, reason: "limits" };
  }
  return { ok: true, adapter: name };
}

async function findAdapter(): Promise<GPUAdapter | null> {
  const request = () => navigator.gpu.requestAdapter().catch(() => null);
  for (const delay of RETRY_DELAYS_MS) {
    const adapter = await request();
    if (adapter) return adapter;
    await new Promise((resolve) => setTimeout(resolve, delay));
  }
  return request();
}
