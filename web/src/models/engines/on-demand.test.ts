/** Unloading and reloading an engine. */

import { expect, test, vi } from "vitest";
import { EngineError } from "../errors";
import type { Engine } from "./engine";
import { IDLE_MS, OnDemandEngine } from "./on-demand";

test("an idle engine is freed, and comes back for the next call", async () => {
  vi.useFakeTimers();
  const events: string[] = [];
  const start = () => {
    events.push("start");
    const generate = () => new Promise((done) => setTimeout(done, 2 * IDLE_MS, { text: "slow" }));
    return { generate, close: async () => events.push("close") } as unknown as Engine;
  };
  const engine = new OnDemandEngine(start(), async () => start());
  const ask = async () => {
    const reply = engine.generate({ messages: [], maxTokens: 1 }, new AbortController().signal);
    await vi.advanceTimersByTimeAsync(2 * IDLE_MS);
    events.push((await reply).text);
  };
  await ask();
  await vi.advanceTimersByTimeAsync(IDLE_MS);
  await ask();
  await engine.close();
  expect(events).toEqual(["start", "slow", "close", "start", "slow", "close"]);
  vi.useRealTimers();
});

test("an engine that died, or failed to wake, is started again", async () => {
  const fail = () => Promise.reject(new EngineError("gpu-lost", "Lost."));
  const close = vi.fn(async () => {});
  const reload = vi.fn().mockImplementationOnce(fail);
  reload.mockResolvedValue({ countTokens: async () => 7, close: async () => {} });
  const engine = new OnDemandEngine({ countTokens: fail, close } as unknown as Engine, reload);
  await expect(engine.countTokens([])).rejects.toThrow("Lost.");
  await expect(engine.countTokens([])).rejects.toThrow("Lost.");
  expect(await engine.countTokens([])).toBe(7);
  expect(close).toHaveBeenCalledOnce();
  await engine.close();
});
