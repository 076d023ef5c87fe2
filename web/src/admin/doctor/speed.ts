/** Measures how fast an engine reads and writes, leaving out each call's fixed cost. */

import type { Engine } from "../../models/engines/engine";

export interface Speed {
  /** In tokens a second. */
  reading: number;
  writing: number;
  callMs: number;
}

export async function measureSpeed(engine: Engine, tokens: number): Promise<Speed> {
  let number = 0;
  async function timed(padding: number, maxTokens: number) {
    // A different prefix each time defeats the engine's prompt cache.
    const content = `${++number}.${" apple".repeat(padding)}\nCount from 1 to 500.`;
    const started = performance.now();
    const { outputTokens = maxTokens } = await engine.generate(
      { messages: [{ role: "user", content }], maxTokens },
      new AbortController().signal,
    );
    return { ms: performance.now() - started, outputTokens };
  }
  await timed(0, 2);
  const [call, read, written] = [
    await timed(0, 1),
    await timed(10 * tokens, 1),
    await timed(0, tokens),
  ];
  return {
    reading: (10_000 * tokens) / (read.ms - call.ms),
    writing: (1000 * (written.outputTokens - 1)) / (written.ms - call.ms),
    callMs: call.ms,
  };
}
