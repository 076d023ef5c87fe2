/** Which GPUs and devices a model is offered on. */

import { afterEach, beforeEach, expect, test, vi } from "vitest";
import type { Writer } from "../../shared/api";
import { buildForGpu, isTooLarge } from "./fit";
import { checkGpu } from "./gpu";

const needs = { features: ["shader-f16"], buffer_size: 200 };

/** A stand-in for hardware that a test machine does not have. */
const card = {
  info: { vendor: "nvidia", architecture: "ampere", description: "", isFallbackAdapter: false },
  features: new Set(["shader-f16"]),
  limits: { maxBufferSize: 400, maxStorageBufferBindingSize: 200 },
};

async function check(adapters: (object | null)[], userAgent = "Chrome") {
  const requestAdapter = async () => adapters.shift() ?? null;
  vi.stubGlobal("navigator", { userAgent, gpu: { requestAdapter } });
  const result = checkGpu(needs);
  await vi.runAllTimersAsync();
  return result;
}

beforeEach(() => {
  vi.useFakeTimers();
  vi.stubGlobal("isSecureContext", true);
});

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

test("a limit that an engine needs is checked before its download", async () => {
  const limits = { ...card.limits, maxStorageBuffersPerShaderStage: 8 };
  vi.stubGlobal("navigator", {
    userAgent: "Chrome",
    gpu: { requestAdapter: async () => ({ ...card, limits }) },
  });
  const result = await checkGpu({ ...needs, limits: { maxStorageBuffersPerShaderStage: 10 } });
  expect(result).toEqual({ ok: false, reason: "limits" });
});

test("an adapter that appears late is accepted and named", async () => {
  expect(await check([null, null, card])).toEqual({ ok: true, adapter: "nvidia ampere" });
});

test.each([
  ["no-adapter", null],
  ["software", { ...card, info: { ...card.info, isFallbackAdapter: true } }],
  ["software", { ...card, info: { ...card.info, description: "llvmpipe (LLVM 17)" } }],
  ["features", { ...card, features: new Set() }],
  ["limits", { ...card, limits: { ...card.limits, maxStorageBufferBindingSize: 199 } }],
])("an adapter is refused as %s", async (reason, adapter) => {
  expect(await check([adapter])).toEqual({ ok: false, reason });
});

test("Firefox needs JSPI", async () => {
  vi.stubGlobal("WebAssembly", {});
  expect(await check([card], "Firefox/141.0")).toEqual({ ok: false, reason: "features" });
});

test("an insecure page is told apart from a browser without WebGPU", async () => {
  vi.stubGlobal("navigator", {});
  expect(await checkGpu(needs)).toEqual({ ok: false, reason: "no-webgpu" });
  vi.stubGlobal("isSecureContext", false);
  expect(await checkGpu(needs)).toEqual({ ok: false, reason: "insecure" });
});

const writer = (size: number, features: string[] = [], without_f16?: Writer) =>
  ({ files: [{ size }], gpu: { features, buffer_size: 1 }, without_f16 }) as Writer;

test("a GPU without 16-bit floats gets the other build", async () => {
  const requestAdapter = async () => ({ ...card, features: new Set() });
  vi.stubGlobal("navigator", { userAgent: "Chrome", gpu: { requestAdapter } });
  const plain = writer(2);
  const { writer: chosen, gpu } = await buildForGpu(writer(1, ["shader-f16"], plain));
  expect([chosen, gpu.ok]).toEqual([plain, true]);
});

test.each([
  [{ deviceMemory: 8 }, 2000e6, false],
  [{ deviceMemory: 4 }, 1000e6, true],
  [{ deviceMemory: 4 }, 390e6, false],
  [{ connection: { saveData: true } }, 390e6, true],
  [{ connection: { saveData: true } }, 150e6, false],
])("on %o, %i bytes are too many: %s", async (device, size, tooLarge) => {
  vi.stubGlobal("navigator", device);
  expect(await isTooLarge(writer(size))).toBe(tooLarge);
});
