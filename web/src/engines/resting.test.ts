import { expect, test, vi } from "vitest";
import type { Engine } from "./engine";
import { IDLE_MS, RestingEngine } from "./resting";

test("an idle engine is freed, and comes back for the next call", async () => {
  vi.useFakeTimers();
  const events: string[] = [];
  const start = () => {
    events.push("start");
    const generate = () => new Promise((done) => setTimeout(done, 2 * IDLE_MS, { text: "slow" }));
    return { generate, close: async () => events.push("close") } as unknown as Engine;
  };
  const engine = new RestingEngine(start(), async () => start());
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
